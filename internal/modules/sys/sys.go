// Package sys implements the sys module: the interpreter's settings, hooks and frames.
package sys

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/namespacetype"
	"github.com/krait/krait/internal/types/structseq"
	"github.com/krait/krait/internal/types/transcode"
)

// Describes how the interpreter was started.
var flagsType = structseq.DefineSealed("sys.flags", "debug inspect interactive optimize dont_write_bytecode no_user_site no_site "+
	"ignore_environment verbose bytes_warning quiet hash_randomization isolated dev_mode utf8_mode warn_default_encoding safe_path "+
	"int_max_str_digits | gil thread_inherit_context context_aware_warnings")

var (
	versionInfoType = structseq.DefineSealed("sys.version_info", "major minor micro releaselevel serial")
	floatInfoType   = structseq.Define("sys.float_info", "max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix rounds")
	intInfoType     = structseq.Define("sys.int_info", "bits_per_digit sizeof_digit default_max_str_digits str_digits_check_threshold")
	hashInfoType    = structseq.Define("sys.hash_info", "width modulus inf nan imag algorithm hash_bits seed_bits cutoff")
	threadInfoType  = structseq.Define("sys.thread_info", "name lock version")
)

// The interpreter's own state: the program's arguments, the standard streams, the
// import path, hooks and limits.
//
//py:module sys
func setup(t *object.Thread, m *object.Module) error {
	describeImplementation(t, m)
	describeNumbers(t, m)
	describeSettings(t, m)
	for _, hook := range [...]string{"breakpointhook", "displayhook", "excepthook", "unraisablehook"} {
		m.Set(t, "__"+hook+"__", m.Dict(t).GetText(hook))
	}
	return cmp.Or(addSubmodule(t, m, "monitoring"), addSubmodule(t, m, "_jit"), addModuleNames(t, m))
}

func addSubmodule(t *object.Thread, m *object.Module, name string) error {
	submodule := object.NewModule(t, object.Intern("sys."+name), object.NewDict())
	m.Set(t, name, submodule.Value())
	return object.FindModule("sys."+name).Fill(t, submodule)
}

func versionOf(major, minor, micro int) (info, hex object.Value) {
	const final = 0xf0
	return structseq.New(versionInfoType, object.Int(major), object.Int(minor), object.Int(micro), object.StrValue("final"), object.Int(0)),
		object.Int(major<<24 | minor<<16 | micro<<8 | final)
}

func describeImplementation(t *object.Thread, m *object.Module) {
	info, hex := versionOf(config.PythonMajor, config.PythonMinor, config.PythonMicro)
	m.Set(t, "version_info", info)
	m.Set(t, "hexversion", hex)
	m.SetInt(t, "api_version", 1013)
	for _, text := range [...]struct{ name, value string }{
		{"version", config.LongVersion()},
		{"platform", config.Platform()},
		{"abiflags", ""},
		{"_framework", ""},
		{"byteorder", "little"},
		{"float_repr_style", "short"},
		{"copyright", "Copyright (c) the Krait authors.\n\nThe standard library is copyright (c) 2001 Python Software Foundation and others."},
	} {
		m.Set(t, text.name, object.StrValue(text.value))
	}
	m.Set(t, "_git", object.NewTuple(object.StrValue("Krait"), object.EmptyStr.Value(), object.EmptyStr.Value()).Value())
	m.Set(t, "thread_info", structseq.New(threadInfoType, object.StrValue("goroutine"), object.None, object.StrValue(runtime.Version())))

	info, hex = versionOf(config.KraitMajor, config.KraitMinor, config.KraitMicro)
	implementation := object.NewDict()
	implementation.SetText(t, "name", object.StrValue("krait"))
	implementation.SetText(t, "cache_tag", object.StrValue(config.CacheTag))
	implementation.SetText(t, "version", info)
	implementation.SetText(t, "hexversion", hex)
	implementation.SetText(t, "_multiarch", object.StrValue(config.Multiarch()))
	implementation.SetText(t, "supports_isolated_interpreters", object.False)
	m.Set(t, "implementation", namespacetype.New(t, implementation))
}

// leastDigitLimit is the lowest limit on int-to-text conversions that may be set.
const leastDigitLimit = 640

func describeNumbers(t *object.Thread, m *object.Module) {
	number, real := object.Int, object.Float
	m.SetInt(t, "maxsize", math.MaxInt)
	m.SetInt(t, "maxunicode", 0x10ffff)
	m.Set(t, "float_info", structseq.New(floatInfoType, real(math.MaxFloat64), number(1024), number(308),
		real(0x1p-1022), number(-1021), number(-307), number(15), number(53), real(0x1p-52), number(2), number(1)))
	// Programs size their work by CPython's digits, which marshal's format also uses.
	m.Set(t, "int_info", structseq.New(intInfoType, number(30), number(4), number(config.DefaultIntMaxStrDigits), number(leastDigitLimit)))
	m.Set(t, "hash_info", structseq.New(hashInfoType, number(64), number(1<<61-1), number(314159), number(0), number(1000003),
		object.StrValue("krait"), number(64), number(128), number(0)))
}

func describeSettings(t *object.Thread, m *object.Module) {
	c := t.Interp.Config
	for _, path := range [...]struct{ name, value string }{
		{"executable", c.Executable}, {"_base_executable", c.BaseExecutable},
		{"prefix", c.Prefix}, {"exec_prefix", c.Prefix},
		{"base_prefix", c.Library.Prefix}, {"base_exec_prefix", c.Library.Prefix},
		{"platlibdir", c.PlatLibDir}, {"_stdlib_dir", c.Library.Dir},
	} {
		m.Set(t, path.name, transcode.DecodeFS(path.value).Value())
	}
	m.Set(t, "argv", listOf(c.Argv))
	m.Set(t, "orig_argv", listOf(c.OrigArgv))
	m.Set(t, "path", listOf(c.SearchPath))
	m.Set(t, "warnoptions", listOf(c.WarnOptions))
	m.Set(t, "dont_write_bytecode", object.Bool(c.DontWriteBytecode))
	m.Set(t, "pycache_prefix", pathOrNone(c.PycachePrefix))
	m.Set(t, "_home", object.None)
	if c.Venv != nil {
		m.Set(t, "_home", pathOrNone(c.Venv.Home))
	}
	m.Set(t, "flags", newFlags(t))

	options := object.NewDict()
	for _, option := range c.XOptions {
		value := object.True
		name, text, hasValue := strings.Cut(option, "=")
		if hasValue {
			value = transcode.DecodeFS(text).Value()
		}
		options.SetStr(t, transcode.DecodeFS(name), value)
	}
	m.Set(t, "_xoptions", options.Value())
}

func pathOrNone(path string) object.Value {
	if path == "" {
		return object.None
	}
	return transcode.DecodeFS(path).Value()
}

func listOf(texts []string) object.Value {
	items := make([]object.Value, len(texts))
	for i, text := range texts {
		items[i] = transcode.DecodeFS(text).Value()
	}
	return object.NewList(items...).Value()
}

func newFlags(t *object.Thread) object.Value {
	c, count := t.Interp.Config, object.Int
	bit := func(on bool) object.Value {
		if on {
			return count(1)
		}
		return count(0)
	}
	return structseq.New(flagsType, count(c.Debug), count(c.Inspect), count(c.Interactive), count(c.Optimize),
		bit(c.DontWriteBytecode), bit(c.NoUserSite), bit(c.NoSite), bit(c.IgnoreEnvironment), count(c.Verbose), count(c.BytesWarning),
		count(c.Quiet), bit(c.HashSeed != 0), bit(c.Isolated), object.Bool(c.DevMode), bit(c.UTF8Mode), bit(c.WarnDefaultEncoding),
		object.Bool(c.SafePath), count(t.Interp.MaxStrDigits), object.None, bit(c.ThreadInheritContext), bit(c.ContextAwareWarnings))
}

func addModuleNames(t *object.Thread, m *object.Module) error {
	var native []string
	for _, def := range object.NativeModules() {
		if !strings.Contains(def.Name, ".") {
			native = append(native, def.Name)
		}
	}
	slices.Sort(native)
	m.Set(t, "builtin_module_names", object.Cast[object.List](listOf(native)).ToTuple().Value())

	var standard []object.Value
	for name := range strings.FieldsSeq(standardModules) {
		standard = append(standard, object.NewASCII(name).Value())
	}
	names, err := object.NewSetOf(t, object.FrozenSetType, standard...)
	if err == nil {
		m.Set(t, "stdlib_module_names", names.Value())
	}
	return err
}
