// Command krait runs Python 3.14 programs. It takes CPython's options: see docs/command-line.md.
//
//go:debug updatemaxprocs=0
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/interp"
)

func main() {
	host.VacateLowDescriptors()
	settings, err := config.Parse(os.Args, os.Getenv)
	if _, ok := errors.AsType[*config.UsageError](err); ok {
		fmt.Fprintf(os.Stderr, "%v\n%sTry `krait -h' for more information.\n", err, config.Usage(os.Args[0]))
		os.Exit(interp.StatusUsage)
	}
	check(err)
	if settings.Action == config.PrintHelp || settings.Action == config.PrintVersion {
		fmt.Println(strings.TrimSuffix(settings.Target, "\n"))
		return
	}

	paceCollector()
	stopProfile := startProfile(os.Getenv("KRAIT_CPUPROFILE"))
	system := host.Unrestricted()
	status := interp.Run(system, settings)
	stopProfile()
	if status == interp.StatusInterrupted {
		signals, err := system.Signals()
		check(err)
		signals.DieOf(int(syscall.SIGINT))
		status = 128 + int(syscall.SIGINT)
	}
	os.Exit(status)
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "Fatal Python error:", err)
		os.Exit(1)
	}
}

// startProfile starts writing a CPU profile to path, unless that is empty.
func startProfile(path string) (stop func()) {
	if path == "" {
		return func() {}
	}
	file, err := os.Create(path)
	check(err)
	check(pprof.StartCPUProfile(file))
	return func() {
		pprof.StopCPUProfile()
		check(file.Close())
	}
}
