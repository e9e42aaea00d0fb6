package host

import (
	"os"
	"syscall"
)

// Environ returns the variables as "NAME=value" strings; none unless they are granted.
func (h *Host) Environ() []string {
	if !h.Allows(Environment) {
		return nil
	}
	return os.Environ()
}

// LookupEnv returns a variable and whether it is set; none is unless they are granted.
func (h *Host) LookupEnv(name string) (string, bool) {
	if !h.Allows(Environment) {
		return "", false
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
	if err := h.Require(Environment); err != nil {
		return err
	}
	return syscall.Setenv(name, value)
}

// Unsetenv removes a variable of the process.
func (h *Host) Unsetenv(name string) error {
	if err := h.Require(Environment); err != nil {
		return err
	}
	return syscall.Unsetenv(name)
}
