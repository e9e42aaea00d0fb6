package host

import (
	"maps"
	"os"
	"slices"
	"syscall"
)

// Environ returns the variables as "NAME=value" strings: the process's if they are granted, and else Variables.
func (h *Host) Environ() (all []string) {
	if h.Allows(Environment) {
		return os.Environ()
	}
	for _, name := range slices.Sorted(maps.Keys(h.Variables)) {
		all = append(all, name+"="+h.Variables[name])
	}
	return all
}

// LookupEnv returns one of those, and whether it is set.
func (h *Host) LookupEnv(name string) (string, bool) {
	if !h.Allows(Environment) {
		value, ok := h.Variables[name]
		return value, ok
	}
	return os.LookupEnv(name)
}

// Getenv returns a variable, or "" if it is not set or not granted.
func (h *Host) Getenv(name string) string {
	value, _ := h.LookupEnv(name)
	return value
}

// Setenv sets a variable of the process.
func (h *Host) Setenv(name, value string) error {
	return h.changeEnvironment(func() error { return syscall.Setenv(name, value) })
}

// Unsetenv removes a variable of the process.
func (h *Host) Unsetenv(name string) error {
	return h.changeEnvironment(func() error { return syscall.Unsetenv(name) })
}

func (h *Host) changeEnvironment(change func() error) error {
	if h.Allows(Environment) {
		return change()
	} else if h.Variables != nil {
		return nil // os.environ keeps its own copy, and no child will want another
	}
	return h.Require(Environment)
}
