package config

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/krait/krait/internal/host"
)

// A Sandbox is what --sandbox and the options that imply it ask for.
type Sandbox struct {
	Grants      host.Grant
	Read, Write []string // absolute paths
	Variables   []string // names

	Timeout                           time.Duration
	Memory, Steps, Threads, Recursion int // as in object.Limits
}

var sandboxOptions = [...]string{
	"--allow", "--allow-read", "--allow-write", "--allow-env",
	"--timeout", "--max-memory", "--max-steps", "--max-threads", "--max-recursion",
}

const sandboxHelp = `--sandbox
         grant the program nothing but the standard streams; the next options imply it
--allow-read PATH, --allow-write FOLDER, --allow-env NAME
         grant one of each; they may be repeated
--allow files|environment|network|processes|signals|ctypes
         grant all of one kind; several may be joined by commas
--timeout DURATION, --max-memory SIZE, --max-steps N, --max-threads N, --max-recursion N
         set a limit, as in --timeout 1.5s --max-memory 64M
--bundle [PROGRAM] -o OUTPUT
         write one executable with the program, its packages and the library (first option only)
`

func (c *Config) enterSandbox() *Sandbox {
	if c.Sandbox == nil {
		c.Sandbox = new(Sandbox)
		c.setSwitch('I')
		c.setSwitch('B')
		c.setSwitch('S') // site looks at the system, so importer.StartSite does without it
	}
	return c.Sandbox
}

// readSandboxOption reads one of sandboxOptions, whose value may also follow an equals sign.
func (c *Config) readSandboxOption(option string, args []string) (rest []string, err error) {
	name, value, joined := strings.Cut(option, "=")
	switch {
	case !slices.Contains(sandboxOptions[:], name):
		return nil, usageErrorf("Unknown option: %s", option)
	case !joined && len(args) == 0:
		return nil, usageErrorf("Argument expected for the %s options", option)
	case !joined:
		value, args = args[0], args[1:]
	}
	if err := c.enterSandbox().set(name, value); err != nil {
		return nil, usageErrorf("%s %v, not %q", name, err, value)
	}
	return args, nil
}

func (s *Sandbox) set(option, value string) (err error) {
	switch option {
	case "--allow":
		return s.grant(value)
	case "--allow-read", "--allow-write":
		paths := &s.Read
		if option == "--allow-write" {
			paths = &s.Write
		}
		if *paths = append(*paths, absolute(value)); value == "" {
			return errors.New("takes a path")
		}
	case "--allow-env":
		s.Variables = append(s.Variables, value)
	case "--timeout":
		if s.Timeout, err = time.ParseDuration(value); err != nil || s.Timeout <= 0 {
			return errors.New("takes a time such as 200ms or 1.5s")
		}
	case "--max-memory":
		s.Memory, err = readCount(value, 1024)
	case "--max-steps":
		s.Steps, err = readCount(value, 1000)
	case "--max-recursion":
		s.Recursion, err = readCount(value, 1000)
	case "--max-threads":
		if s.Threads = -1; value != "0" {
			s.Threads, err = readCount(value, 1000)
		}
	}
	return err
}

func (s *Sandbox) grant(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		grant, ok := map[string]host.Grant{
			"files": host.Files, "environment": host.Environment, "network": host.Network,
			"processes": host.Processes | host.Files, "signals": host.Signals, "ctypes": host.Everything,
		}[name]
		if !ok {
			return errors.New("takes files, environment, network, processes, signals or ctypes")
		}
		s.Grants |= grant
	}
	return nil
}

// readCount reads a positive number, which K, M or G may multiply by a power of kilo.
func readCount(text string, kilo int) (int, error) {
	unit := 1
	for _, letter := range [...]string{"K", "M", "G"} {
		unit *= kilo
		if digits, ok := strings.CutSuffix(strings.ToUpper(text), letter); ok {
			return scaledCount(digits, unit)
		}
	}
	return scaledCount(text, 1)
}

func scaledCount(digits string, unit int) (int, error) {
	n, err := strconv.Atoi(digits)
	if err != nil || n <= 0 || n > math.MaxInt/4/unit {
		return 0, errors.New("takes a positive number such as 500 or 64M")
	}
	return n * unit, nil
}
