package config

import (
	"fmt"
	"slices"
	"strings"
)

// A UsageError is a mistake in the command line's syntax.
type UsageError struct{ Problem string }

func (e *UsageError) Error() string { return e.Problem }

func usageErrorf(format string, args ...any) error {
	return &UsageError{fmt.Sprintf(format, args...)}
}

// readOptions reads the options, and then the program to run and its arguments.
func (c *Config) readOptions(args []string) error {
	versions := 0
	for c.Action == RunStdin && len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		option := args[0]
		args = args[1:]
		if option == "--" {
			break
		}
		var err error
		if option == "--version" {
			versions++
		} else if strings.HasPrefix(option, "--") {
			args, err = c.readLongOption(option, args)
		} else {
			args, err = c.readLetters(option[1:], args, &versions)
		}
		if err != nil {
			return err
		}
	}

	switch {
	case c.Action == PrintHelp:
	case versions > 0:
		c.Action, c.Target = PrintVersion, "Python "+PythonVersion
		if versions > 1 {
			c.Target = "Python " + LongVersion()
		}
	case c.Action == RunCommand:
		c.Argv = append([]string{"-c"}, args...)
	case c.Action == RunModule:
		c.Argv = append([]string{"-m"}, args...)
	case len(args) > 0:
		c.Argv = args
		if args[0] != "-" {
			c.Action, c.Target = RunFile, args[0]
		}
	}
	if c.Show != "" && c.Action == RunModule || c.Show == "" && c.RunFirst {
		return usageErrorf("--run needs --show, and --show needs a source file or -c")
	}
	return nil
}

func (c *Config) readLongOption(option string, args []string) (rest []string, err error) {
	switch option {
	case "--help":
		c.Action, c.Target = PrintHelp, Usage(c.OrigArgv[0])+optionsHelp
	case "--help-env":
		c.Action, c.Target = PrintHelp, environmentHelp
	case "--help-xoptions":
		c.Action, c.Target = PrintHelp, xOptionsHelp
	case "--help-all":
		c.Action, c.Target = PrintHelp, Usage(c.OrigArgv[0])+optionsHelp+"\n"+environmentHelp+"\n"+xOptionsHelp
	case "--run":
		c.RunFirst = true
	case "--show", "--profile", "--check-hash-based-pycs":
		if len(args) == 0 {
			return nil, usageErrorf("Argument expected for the %s options", option)
		}
		return args[1:], c.setLongValue(option, args[0])
	case "--sandbox":
		c.enterSandbox()
	default:
		return c.readSandboxOption(option, args)
	}
	return args, nil
}

// Stages are what --show can list.
const Stages = "tokens, ast, passes, bytecode, registers, ssa, asm, jit"

func (c *Config) setLongValue(option, value string) error {
	switch option {
	case "--profile":
		c.Profile = value
	case "--show":
		if c.Show = value; !slices.Contains(strings.Split(Stages, ", "), value) {
			return usageErrorf("%s must be one of %s", option, Stages)
		}
	default:
		if c.CheckHashPycs = value; value != "default" && value != "always" && value != "never" {
			return usageErrorf("%s must be one of 'default', 'always', or 'never'", option)
		}
	}
	return nil
}

// readLetters reads a cluster of one-letter options, such as the "uWerror" of -uWerror.
func (c *Config) readLetters(letters string, args []string, versions *int) (rest []string, err error) {
	for i, letter := range letters {
		switch letter {
		case 'c', 'm', 'W', 'X':
			value := letters[i+1:]
			if value == "" {
				if len(args) == 0 {
					return nil, usageErrorf("Argument expected for the -%c option", letter)
				}
				value, args = args[0], args[1:]
			}
			c.setValue(letter, value)
			return args, nil
		case 'h', '?':
			return c.readLongOption("--help", args)
		case 'V':
			*versions++
		default:
			if !c.setSwitch(letter) {
				return nil, usageErrorf("Unknown option: -%c", letter)
			}
		}
	}
	return args, nil
}

func (c *Config) setValue(letter rune, value string) {
	switch letter {
	case 'c':
		c.Action, c.Target = RunCommand, value
	case 'm':
		c.Action, c.Target = RunModule, value
	case 'W':
		c.WarnOptions = append(c.WarnOptions, value)
	case 'X':
		c.XOptions = append(c.XOptions, value)
	}
}

func (c *Config) setSwitch(letter rune) (known bool) {
	switch letter {
	case 'b':
		c.BytesWarning++
	case 'B':
		c.DontWriteBytecode = true
	case 'd':
		c.Debug = 1
	case 'E':
		c.IgnoreEnvironment = true
	case 'i':
		c.Inspect, c.Interactive = 1, 1
	case 'I':
		c.Isolated, c.IgnoreEnvironment, c.NoUserSite, c.SafePath = true, true, true, true
	case 'O':
		c.Optimize++
	case 'P':
		c.SafePath = true
	case 'q':
		c.Quiet = 1
	case 'R':
		c.HashSeed = forceRandomSeed
	case 's':
		c.NoUserSite = true
	case 'S':
		c.NoSite = true
	case 't': // accepted for Python 2's sake
	case 'u':
		c.Unbuffered = true
	case 'v':
		c.Verbose++
	case 'x':
		c.SkipFirstLine = true
	default:
		return false
	}
	return true
}

// XOption returns the value of the last -X option with this name. A bare name has the value "".
func (c *Config) XOption(name string) (value string, ok bool) {
	for _, option := range c.XOptions {
		if key, v, _ := strings.Cut(option, "="); key == name {
			value, ok = v, true
		}
	}
	return value, ok
}
