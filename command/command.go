// Package command is the krait command, for a program that is the same but for more modules:
//
//	func main() { command.Main() }
//
// It has every module but ctypes, which importing github.com/krait/krait/modules/ctypes adds.
package command

import (
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
	"strings"
	"syscall"

	_ "github.com/krait/krait/command/internal/prefault" // it acts as it initialises
	"github.com/krait/krait/internal/bundle"
	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/interp"
	"github.com/krait/krait/internal/library"
	_ "github.com/krait/krait/modules/cjk"         // it registers itself
	_ "github.com/krait/krait/modules/compression" // it registers itself
	_ "github.com/krait/krait/modules/ssl"         // it registers itself
)

// Main does what the command line asks, and exits. It takes over the process's signals and collector.
func Main() {
	host.VacateLowDescriptors()
	own := ownPack()
	if len(os.Args) > 1 && os.Args[1] == "--bundle" && !own.HasProgram {
		interp.PaceCollector()
		os.Exit(bundle.Main(own, os.Args[2:]))
	}
	settings, err := config.ParseFor(own, os.Args, os.Getenv)
	if _, ok := errors.AsType[*config.UsageError](err); ok {
		fmt.Fprintf(os.Stderr, "%v\n%sTry `krait -h' for more information.\n", err, config.Usage(os.Args[0]))
		os.Exit(interp.StatusUsage)
	}
	check(err)
	if settings.Action == config.PrintHelp || settings.Action == config.PrintVersion {
		fmt.Println(strings.TrimSuffix(settings.Target, "\n"))
		return
	}

	interp.PaceCollector()
	stopProfile := startProfile(os.Getenv("KRAIT_CPUPROFILE"))
	system, err := interp.HostFor(settings)
	if err != nil {
		fmt.Fprintln(os.Stderr, "krait:", err)
		os.Exit(interp.StatusUsage)
	}
	status := interp.Run(system, settings)
	stopProfile()
	if status == interp.StatusInterrupted {
		signals, err := host.Unrestricted().Signals()
		check(err)
		signals.DieOf(int(syscall.SIGINT))
		status = 128 + int(syscall.SIGINT)
	}
	if host.CLibrary != nil {
		host.CLibrary.Exit(status)
	}
	os.Exit(status)
}

// ownPack returns the running executable. One that cannot be read has no pack.
func ownPack() library.Executable {
	path, _ := os.Executable()
	own, _ := library.Inspect(path)
	return own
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
