package config

import "runtime"

// LongVersion is sys.version, in the shape that the platform module parses.
func LongVersion() string {
	return PythonVersion + " (main) [Krait " + KraitVersion + ", " + runtime.Version() + "]"
}

// Multiarch names the platform as file names of extensions and of sysconfig data do.
func Multiarch() string {
	machine := runtime.GOARCH
	switch machine {
	case "amd64":
		machine = "x86_64"
	case "arm64":
		machine = "aarch64"
	}
	return machine + "-" + runtime.GOOS + "-gnu"
}

// Usage is the one-line summary of the syntax of the command with this name.
func Usage(program string) string {
	return "usage: " + program + " [option] ... [-c cmd | -m mod | file | -] [arg] ...\n"
}

const optionsHelp = `What to run (the arguments after it go to sys.argv):
file     a script, a .pyc file, or a folder or zip file with a __main__.py
-c cmd   the statements in cmd
-m mod   the module mod, found on sys.path
-        standard input, with a prompt if it is a terminal (the default)

Options:
-b       warn when bytes are compared with str or passed to str(); -bb raises
-B       write no .pyc files (PYTHONDONTWRITEBYTECODE)
-E       ignore the PYTHON* and KRAIT_* variables
-h       show this help (also -? and --help)
-i       go to the prompt once the program ends (PYTHONINSPECT)
-I       isolate from the user's settings: -E, -P and -s together
-O       drop assert statements; -OO drops docstrings too (PYTHONOPTIMIZE)
-P       keep the script's folder off sys.path (PYTHONSAFEPATH)
-q       show no banner at the prompt
-s       leave out the user's site-packages (PYTHONNOUSERSITE)
-S       leave out all site-packages and the site module
-u       do not buffer standard output and error (PYTHONUNBUFFERED)
-v       report each import (PYTHONVERBOSE)
-V       show the version; -VV says more (also --version)
-W arg   add the warning filter action:message:category:module:line (PYTHONWARNINGS)
-x       skip the script's first line
-X opt   set one of the options that --help-xoptions lists
--show STAGE
         list the program at a stage: ` + Stages + `
--run    with --show, run it first, to see what the instructions cache
--profile FILE
         sample the program's stacks and write them in pprof's format
` + sandboxHelp + `--check-hash-based-pycs always|default|never
         when to compare a hash-based .pyc file with its source
--help-env, --help-xoptions, --help-all
         show the environment variables, the -X options, or everything
`

const environmentHelp = `Environment variables, besides those that stand for an option:
PYTHONHOME        the prefix of a Python 3.14 installation whose library to use
PYTHONPATH        folders and zip files to search before the library
PYTHONPLATLIBDIR  the name of the folder under PYTHONHOME that holds the library
PYTHONUSERBASE    the prefix of the user's site-packages
PYTHONSTARTUP     a file to run before the first prompt
PYTHONIOENCODING  encoding[:errors] for the standard streams
PYTHONHASHSEED    "random", or a number that makes string hashes repeatable
PYTHONBREAKPOINT  the function that breakpoint() calls, or 0 for none
KRAIT_CACHE       the folder that keeps the fetched standard library
KRAIT_CPUPROFILE  a file that receives a Go CPU profile of the run
`

const xOptionsHelp = `The following implementation-specific options are available:
-X jit=off|on|eager           compile never, hot code only, or at the second run (KRAIT_JIT)
-X opt=none|-PASS,...         switch the bytecode optimiser's passes off (KRAIT_OPT)
-X jit_log[=FUNCTION[:all]]   report what is compiled, and show a function's SSA [after each pass]
-X jit_without=PASS,...       switch optimiser passes off
-X jit_stress                 leave machine code at random, for tests
-X parallel                   lock containers from the start, so that threads never take turns
-X context_aware_warnings=0|1 keep warning filters in a context variable (PYTHON_CONTEXT_AWARE_WARNINGS)
-X cpu_count=N                what os.cpu_count() reports (PYTHON_CPU_COUNT)
-X dev                        development mode: more warnings and checks (PYTHONDEVMODE)
-X faulthandler               call faulthandler.enable() (PYTHONFAULTHANDLER)
-X frozen_modules=on|off      off lets sys.path shadow os, io and the like (PYTHON_FROZEN_MODULES)
-X importtime                 report the time that each import takes (PYTHONPROFILEIMPORTTIME)
-X int_max_str_digits=N       limit conversions between int and decimal text (PYTHONINTMAXSTRDIGITS)
-X pycache_prefix=PATH        keep .pyc files in a tree under PATH (PYTHONPYCACHEPREFIX)
-X thread_inherit_context=0|1 start threads with a copy of the context (PYTHON_THREAD_INHERIT_CONTEXT)
-X utf8[=0|1]                 UTF-8 mode (PYTHONUTF8)
-X warn_default_encoding      warn when open() is given no encoding (PYTHONWARNDEFAULTENCODING)
`

// Platform is sys.platform. The library knows what it cannot do on "wasi", and a browser lacks the same.
func Platform() string {
	if runtime.GOARCH == "wasm" {
		return "wasi"
	}
	return runtime.GOOS
}
