// Command pgo renews the profile that guides Go's inlining in the command. Run it from the repository's root:
//
//	go run ./tools/pgo
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/krait/krait/tools/internal/gotool"
)

const (
	command = "./cmd/krait"
	rounds  = 3 // Go takes only a hundred samples a second
)

var workloads = []string{"bench/programs", "bench/styles", "bench/libraries"}

func main() {
	if err := renew(); err != nil {
		fmt.Fprintln(os.Stderr, "pgo:", err)
		os.Exit(1)
	}
}

func renew() (err error) {
	scratch, err := os.MkdirTemp("", "pgo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	krait := filepath.Join(scratch, "krait")
	if _, err := gotool.Run([]string{"CGO_ENABLED=0"}, "build", "-trimpath", "-pgo=off", "-o", krait, command); err != nil {
		return err
	}
	profiles, err := runWorkloads(krait, filepath.Join(scratch, "cpu.pprof"))
	if err != nil {
		return err
	}
	merged, err := profile.Merge(profiles)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := onlyCalls(merged).Write(&encoded); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(command, "default.pgo"), encoded.Bytes(), 0o666)
}

func runWorkloads(krait, output string) (profiles []*profile.Profile, err error) {
	packages, err := exec.Command("tools/peers", "packages").Output()
	if err != nil {
		return nil, fmt.Errorf("tools/peers: %w", err)
	}
	env := append(os.Environ(), "KRAIT_CPUPROFILE="+output, "PYTHONPATH="+strings.TrimSpace(string(packages)))
	for _, folder := range workloads {
		programs, err := filepath.Glob(filepath.Join(folder, "*.py"))
		if err != nil {
			return nil, err
		}
		for i := range rounds * len(programs) {
			run := exec.Command(krait, programs[i/rounds], "1")
			run.Env, run.Stderr = env, os.Stderr
			taken, err := profileOf(run, output)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", programs[i/rounds], err)
			}
			profiles = append(profiles, taken)
		}
	}
	return profiles, nil
}

func profileOf(run *exec.Cmd, output string) (*profile.Profile, error) {
	if err := run.Run(); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(output)
	if err != nil {
		return nil, err
	}
	return profile.ParseData(data)
}

// onlyCalls keeps what the compiler reads: the innermost call of each sample, by name and line.
func onlyCalls(p *profile.Profile) *profile.Profile {
	for _, sample := range p.Sample {
		sample.Location = sample.Location[:min(2, len(sample.Location))]
	}
	for _, location := range p.Location {
		location.Mapping, location.Address = nil, 0
	}
	p.Mapping, p.TimeNanos = nil, 0
	return p.Compact()
}
