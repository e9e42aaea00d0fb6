// Package config holds the settings that an interpreter starts with, and reads them
// from CPython's command line and environment variables.
//
// Strings here are the operating system's bytes; they become Python text only when
// they reach sys. A Config does not change once its interpreter has started.
package config

import (
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/library"
)

// Version numbers: the language's, then the implementation's.
const (
	PythonMajor, PythonMinor, PythonMicro = 3, 14, 6
	PythonVersion                         = "3.14.6"

	KraitMajor, KraitMinor, KraitMicro = 0, 1, 0
	KraitVersion                       = "0.1.0"

	// CacheTag names Krait's files in __pycache__.
	CacheTag = "krait-314"
)

// Action is what the command was asked to do.
type Action uint8

const (
	RunStdin Action = iota
	RunFile
	RunCommand
	RunModule
	PrintHelp
	PrintVersion
)

// JITMode says when functions are compiled to machine code.
type JITMode uint8

const (
	JITOn    JITMode = iota // once they are hot
	JITOff                  // never
	JITEager                // as soon as they have run once, for tests
)

// DefaultIntMaxStrDigits is the default limit on conversions between int and decimal text.
const DefaultIntMaxStrDigits = 4300

// Config is the settings of one interpreter.
type Config struct {
	Action   Action
	Target   string   // the file, command or module to run, or the help text to print
	Argv     []string // sys.argv
	OrigArgv []string

	Flags
	Paths

	JIT              JITMode
	DisabledPasses   flow.PassSet // of the bytecode optimiser
	NoDebugRanges    bool         // code objects show no columns
	WarnOptions      []string
	XOptions         []string // each is "name" or "name=value"
	Unbuffered       bool
	SkipFirstLine    bool
	FaultHandler     bool
	ImportTimeCached bool // ImportTime also reports modules that were already imported
	ImportTime       bool
	NoFrozenModules  bool
	SharesCode       bool   // with other interpreters that have the same mounted library, and compile alike
	CPUCount         int    // what os.cpu_count reports, if positive
	HashSeed         int64  // negative for a random one
	CheckHashPycs    string // "default", "always" or "never"
	PycachePrefix    string
	StdioEncoding    string
	StdioErrors      string
	Startup          string // a file to run before the first prompt

	Sandbox *Sandbox // nil unless one is asked for

	Show     string // the stage of the program to list
	RunFirst bool   // run it before that
	Profile  string // the file that receives a profile of the program
}

// Flags is the source of sys.flags. Options that can be repeated are counts.
type Flags struct {
	Debug, Inspect, Interactive, Optimize, Verbose, BytesWarning, Quiet int

	DontWriteBytecode, NoUserSite, NoSite, IgnoreEnvironment, Isolated bool
	DevMode, UTF8Mode, WarnDefaultEncoding, SafePath                   bool
	ThreadInheritContext, ContextAwareWarnings                         bool

	IntMaxStrDigits int
}

// Paths says where the interpreter and its modules are.
type Paths struct {
	Executable     string
	BaseExecutable string // differs from Executable in a virtual environment
	Prefix         string // the virtual environment, or else Library.Prefix
	PlatLibDir     string
	Library        library.Library
	SearchPath     []string // sys.path, before site-packages and the script's folder are added
	ProgramFolder  string   // what goes before SearchPath unless SafePath is set; "" is the working folder
	Venv           *Venv    // nil outside a virtual environment
	UserBase       string
}

// Venv is what a pyvenv.cfg file says.
type Venv struct {
	Home               string // the folder of the executable that made the environment
	SystemSitePackages bool
}

// Default returns the settings of a command line with no options, and with no library.
func Default() *Config {
	return &Config{
		Argv:          []string{""},
		Flags:         Flags{IntMaxStrDigits: DefaultIntMaxStrDigits},
		Paths:         Paths{PlatLibDir: "lib"},
		HashSeed:      -1,
		CheckHashPycs: "default",
		StdioEncoding: "utf-8",
		StdioErrors:   "strict",
	}
}

// Parse reads a whole command line, program name included, and the environment.
// A mistake in the options is a [*UsageError].
func Parse(args []string, getenv func(string) string) (*Config, error) {
	return ParseFor(library.Executable{}, args, getenv)
}

// ParseFor is Parse for an executable that may have a pack.
func ParseFor(own library.Executable, args []string, getenv func(string) string) (*Config, error) {
	c := Default()
	c.OrigArgv = args
	options := args[1:]
	if own.HasProgram {
		options = programOptions(options)
	}
	if err := c.readOptions(options); err != nil {
		return nil, err
	}
	if c.Action == PrintHelp || c.Action == PrintVersion {
		return c, nil
	}
	env := environment{get: getenv, ignorePython: c.IgnoreEnvironment}
	c.readEnvironment(env)
	if err := c.readSettings(env); err != nil {
		return nil, err
	}
	c.readEncodings(env)
	c.collectWarnOptions(env)
	c.findPaths(args[0], env, own)
	if own.HasProgram {
		c.enterPackedProgram(args[0])
	}
	if c.Sandbox != nil {
		c.Unbuffered = true // a stopped program could not flush
		if c.Sandbox.Steps > 0 {
			c.JIT = JITOff
		}
	}
	return c, nil
}
