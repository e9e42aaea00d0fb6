package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/compile/flow"
)

// forceRandomSeed is the HashSeed that -R leaves, to overrule PYTHONHASHSEED.
const forceRandomSeed = -2

type environment struct {
	get          func(string) string
	ignorePython bool // -E or -I
}

// python reads one of the variables that -E hides. An empty one counts as unset.
func (e environment) python(name string) string {
	if e.ignorePython {
		return ""
	}
	return e.get(name)
}

// level reads a variable that stands for a repeated option: any text that is not a count means 1.
func (e environment) level(name string) int {
	value := e.python(name)
	if value == "" {
		return 0
	}
	if n, err := strconv.Atoi(value); err == nil && n >= 0 {
		return n
	}
	return 1
}

// readEnvironment applies the variables that mirror one-letter options.
func (c *Config) readEnvironment(env environment) {
	c.Debug = max(c.Debug, min(env.level("PYTHONDEBUG"), 1))
	c.Inspect = max(c.Inspect, min(env.level("PYTHONINSPECT"), 1))
	c.Optimize = max(c.Optimize, env.level("PYTHONOPTIMIZE"))
	c.Verbose = max(c.Verbose, env.level("PYTHONVERBOSE"))
	c.DontWriteBytecode = c.DontWriteBytecode || env.level("PYTHONDONTWRITEBYTECODE") > 0
	c.NoUserSite = c.NoUserSite || env.level("PYTHONNOUSERSITE") > 0
	c.Unbuffered = c.Unbuffered || env.level("PYTHONUNBUFFERED") > 0
	c.SafePath = c.SafePath || env.python("PYTHONSAFEPATH") != ""
	c.Startup = env.python("PYTHONSTARTUP")
}

// A setting is an -X option, or else the variable that stands for it.
type setting struct {
	value  string
	given  bool
	source string // how the user spelled it, for error messages
}

func (c *Config) setting(env environment, option, variable string) setting {
	if value, ok := c.XOption(option); ok {
		return setting{value, true, "-X " + option}
	}
	value := env.python(variable)
	return setting{value, value != "", variable}
}

// boolean reads a setting that takes 0 or 1.
func (s setting) boolean(target *bool) error {
	switch {
	case !s.given:
	case s.value == "0" || s.value == "1":
		*target = s.value == "1"
	default:
		return fmt.Errorf("%s=n: n is missing or invalid", s.source)
	}
	return nil
}

// readSettings applies the -X options and their variables.
func (c *Config) readSettings(env environment) error {
	c.DevMode = c.setting(env, "dev", "PYTHONDEVMODE").given
	c.FaultHandler = c.DevMode || c.setting(env, "faulthandler", "PYTHONFAULTHANDLER").given
	c.WarnDefaultEncoding = c.setting(env, "warn_default_encoding", "PYTHONWARNDEFAULTENCODING").given
	c.PycachePrefix = c.setting(env, "pycache_prefix", "PYTHONPYCACHEPREFIX").value
	c.NoDebugRanges = c.setting(env, "no_debug_ranges", "PYTHONNODEBUGRANGES").given
	importTime := c.setting(env, "importtime", "PYTHONPROFILEIMPORTTIME")
	c.ImportTime = importTime.given && importTime.value != "0"
	c.ImportTimeCached = importTime.value == "2"
	if level, err := strconv.Atoi(importTime.value); err == nil && (level < 0 || level > 2) {
		return errors.New("-X importtime: values other than 1 and 2 are reserved for future use")
	}
	return cmp.Or(
		c.setting(env, "thread_inherit_context", "PYTHON_THREAD_INHERIT_CONTEXT").boolean(&c.ThreadInheritContext),
		c.setting(env, "context_aware_warnings", "PYTHON_CONTEXT_AWARE_WARNINGS").boolean(&c.ContextAwareWarnings),
		c.readJIT(c.setting(env, "jit", "KRAIT_JIT"), env),
		c.readPasses(c.setting(env, "opt", "KRAIT_OPT")),
		c.readUTF8Mode(c.setting(env, "utf8", "PYTHONUTF8"), env),
		c.readFrozenModules(c.setting(env, "frozen_modules", "PYTHON_FROZEN_MODULES")),
		c.readDigitLimit(c.setting(env, "int_max_str_digits", "PYTHONINTMAXSTRDIGITS")),
		c.readCPUCount(c.setting(env, "cpu_count", "PYTHON_CPU_COUNT")),
		c.readHashSeed(env.python("PYTHONHASHSEED")),
	)
}

func (c *Config) readJIT(s setting, env environment) error {
	if !s.given && env.python("PYTHON_JIT") == "0" {
		s.value = "off"
	}
	switch s.value {
	case "", "on":
		c.JIT = JITOn
	case "off":
		c.JIT = JITOff
	case "eager":
		c.JIT = JITEager
	default:
		return fmt.Errorf(`bad value for %s (expected "off", "on" or "eager")`, s.source)
	}
	return nil
}

func (c *Config) readPasses(s setting) error {
	if !s.given {
		return nil
	}
	for item := range strings.SplitSeq(s.value, ",") {
		name, negated := strings.CutPrefix(item, "-")
		switch pass := flow.PassNamed(name); {
		case item == "none":
			c.DisabledPasses = flow.AllPasses
		case negated && pass != 0:
			c.DisabledPasses |= pass
		default:
			var names []string
			for _, pass := range flow.Passes() {
				names = append(names, "-"+pass.Name)
			}
			return fmt.Errorf(`bad value for %s (expected "none" or some of %s)`, s.source, strings.Join(names, ","))
		}
	}
	c.DontWriteBytecode = true // such code must not reach the cache
	return nil
}

func (c *Config) readUTF8Mode(s setting, env environment) error {
	switch {
	case !s.given:
		locale := characterLocale(env)
		c.UTF8Mode = locale == "C" || locale == "POSIX"
	case s.value == "" || s.value == "1":
		c.UTF8Mode = true
	case s.value == "0":
	case s.source == "PYTHONUTF8":
		return errors.New("invalid PYTHONUTF8 environment variable value")
	default:
		return errors.New("invalid -X utf8 option value")
	}
	return nil
}

func (c *Config) readFrozenModules(s setting) error {
	if s.value != "" && s.value != "on" && s.value != "off" {
		return fmt.Errorf(`bad value for %s (expected "on" or "off")`, strings.Replace(s.source, "-X", "option -X", 1))
	}
	c.NoFrozenModules = s.value == "off"
	return nil
}

func (c *Config) readDigitLimit(s setting) error {
	if !s.given {
		return nil
	}
	limit, err := strconv.ParseInt(s.value, 10, 32)
	if err != nil || limit != 0 && limit < 640 {
		return fmt.Errorf("%s: invalid limit; must be >= 640 or 0 for unlimited", s.source)
	}
	c.IntMaxStrDigits = int(limit)
	return nil
}

func (c *Config) readCPUCount(s setting) error {
	if !s.given || s.value == "default" {
		return nil
	}
	count, err := strconv.Atoi(s.value)
	if err != nil || count < 1 {
		return errors.New("-X cpu_count=n option: n is missing or an invalid number, n must be greater than 0")
	}
	c.CPUCount = count
	return nil
}

func (c *Config) readHashSeed(value string) error {
	if c.HashSeed == forceRandomSeed || value == "" || value == "random" {
		return nil
	}
	seed, err := strconv.ParseUint(value, 10, 32)
	if err != nil {
		return errors.New(`PYTHONHASHSEED must be "random" or an integer in range [0; 4294967295]`)
	}
	c.HashSeed = int64(seed)
	return nil
}

func characterLocale(env environment) string {
	return cmp.Or(env.get("LC_ALL"), env.get("LC_CTYPE"), env.get("LANG"), "C")
}

// readEncodings chooses the codec of the standard streams. It is UTF-8 in every locale.
func (c *Config) readEncodings(env environment) {
	locale, _, _ := strings.Cut(characterLocale(env), ".")
	if c.UTF8Mode || locale == "C" || locale == "POSIX" {
		c.StdioErrors = "surrogateescape"
	}
	encoding, handler, _ := strings.Cut(env.python("PYTHONIOENCODING"), ":")
	if encoding != "" {
		c.StdioEncoding, c.StdioErrors = encoding, "strict"
	}
	c.StdioErrors = cmp.Or(handler, c.StdioErrors)
}

// collectWarnOptions builds sys.warnoptions, in which later entries take precedence.
func (c *Config) collectWarnOptions(env environment) {
	var options []string
	if c.DevMode {
		options = append(options, "default")
	}
	options = append(options, strings.FieldsFunc(env.python("PYTHONWARNINGS"), func(r rune) bool { return r == ',' })...)
	options = append(options, c.WarnOptions...)
	switch {
	case c.BytesWarning > 1:
		options = append(options, "error::BytesWarning")
	case c.BytesWarning == 1:
		options = append(options, "default::BytesWarning")
	}
	c.WarnOptions = nil
	for _, option := range options {
		if !slices.Contains(c.WarnOptions, option) {
			c.WarnOptions = append(c.WarnOptions, option)
		}
	}
}
