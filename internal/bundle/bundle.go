// Package bundle writes a pack, alone or inside an executable or a Go package.
//
// Python finds the packages and writes the zip file, because that must follow the rules of its
// own import system. Package library reads the result.
package bundle

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/interp"
	"github.com/krait/krait/internal/library"
)

//go:embed pack.py
var packScript string

const usage = `usage: krait --bundle [PROGRAM] -o OUTPUT [option ...]

OUTPUT is an executable that runs PROGRAM, or without one a krait that needs no other file.
If it ends in .go it gives a Go program the library, and if in .zip it is the pack alone.

`

// A request is the arguments of the script's main.
type request struct {
	Output      string   `json:"output"`
	Program     string   `json:"program"`
	ProgramName string   `json:"program_name"`
	Include     []string `json:"include"`
	Path        []string `json:"path"`
	Pip         bool     `json:"pip"`
}

type job struct {
	request
	own         library.Executable
	destination string
	executable  string // that the pack is to follow
}

// Main obeys the arguments that follow --bundle, and returns the exit status. An executable
// that it writes starts as a copy of own, unless the arguments name another.
func Main(own library.Executable, args []string) int {
	j := job{request: request{Include: []string{}, Path: []string{}}, own: own, executable: own.Path}
	if err := j.parse(args); err == flag.ErrHelp {
		return 0
	} else if err != nil {
		return interp.StatusUsage
	}
	status, err := j.run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "krait:", err)
		return 1
	}
	return status
}

// parse reports its own errors.
func (j *job) parse(args []string) error {
	options := flag.NewFlagSet("krait --bundle", flag.ContinueOnError)
	options.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		options.PrintDefaults()
	}
	list := func(values *[]string) func(string) error {
		return func(value string) error {
			*values = append(*values, value)
			return nil
		}
	}
	options.StringVar(&j.destination, "o", "", "the `file` to write")
	options.StringVar(&j.executable, "executable", j.executable, "the krait `file` to copy, such as one for another system")
	options.Func("include", "also pack this `module`, which no import statement names", list(&j.Include))
	options.Func("path", "look for packages in this `folder` too", list(&j.Path))
	var programs []string
	for {
		if err := options.Parse(args); err != nil {
			return err
		} else if options.NArg() == 0 {
			break
		}
		programs, args = append(programs, options.Arg(0)), options.Args()[1:]
	}
	if len(programs) > 1 || j.destination == "" || j.executable == "" && j.makesExecutable() {
		options.Usage()
		return errors.New("wrong arguments")
	}
	if j.Program, j.ProgramName = strings.Join(programs, ""), "__main__"; !j.makesExecutable() {
		j.ProgramName = strings.TrimSuffix(filepath.Base(j.Program), ".py")
	}
	j.Pip = j.makesExecutable() && j.Program == ""
	return nil
}

func (j *job) makesExecutable() bool {
	return filepath.Ext(j.destination) != ".go" && filepath.Ext(j.destination) != ".zip"
}

// checkDestination refuses to replace source code.
func (j *job) checkDestination() error {
	if old, err := os.ReadFile(j.destination); err == nil && filepath.Ext(j.destination) == ".go" && !bytes.HasPrefix(old, []byte(generatedMark)) {
		return fmt.Errorf("%s was not written by this tool: choose another name", j.destination)
	}
	program, _ := os.Stat(j.Program) // a file that is missing is the same as no other
	destination, _ := os.Stat(j.destination)
	if os.SameFile(program, destination) || filepath.Ext(j.destination) == ".py" {
		return fmt.Errorf("%s is Python source, and cannot be the output", j.destination)
	}
	return nil
}

func (j *job) run() (status int, err error) {
	if err := j.checkDestination(); err != nil {
		return 0, err
	}
	// Files are made beside their places and then renamed, so a failure leaves the old ones.
	scratch, err := os.MkdirTemp(filepath.Dir(j.destination), ".bundle-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	j.Output = filepath.Join(scratch, "pack")
	if status, err = j.writePack(); status != 0 || err != nil {
		return status, err
	}
	switch filepath.Ext(j.destination) {
	case ".zip":
		return 0, os.Rename(j.Output, j.destination)
	case ".go":
		return 0, j.writeGo()
	}
	return 0, j.writeExecutable(filepath.Join(scratch, "executable"))
}

func (j *job) writePack() (status int, err error) {
	arguments, err := json.Marshal(j.request)
	if err != nil {
		return 0, err
	}
	settings, err := config.ParseFor(j.own, []string{os.Args[0], "-P", "-c", packScript, string(arguments)}, os.Getenv)
	if err != nil {
		return 0, err
	}
	system, err := interp.HostFor(settings)
	if err != nil {
		return 0, err
	}
	return interp.Run(system, settings), nil
}

func (j *job) writeExecutable(scratch string) error {
	pack, err := os.ReadFile(j.Output)
	if err != nil {
		return err
	}
	base, err := library.Inspect(j.executable)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(j.executable)
	if err != nil {
		return err
	}
	if err := os.WriteFile(scratch, append(data[:base.BareSize], library.AppendTrailer(pack, j.Program != "")...), 0o777); err != nil {
		return err
	}
	return os.Rename(scratch, j.destination)
}

const generatedMark = "// Code generated by Krait's bundle tool. DO NOT EDIT.\n"

const goTemplate = generatedMark + `
package %s

import (
	_ "embed"

	"github.com/krait/krait"
)

//go:embed %q
var kraitPack string

func init() { krait.UsePack(kraitPack) }
`

func (j *job) writeGo() error {
	name := os.Getenv("GOPACKAGE") // which go generate sets
	if !token.IsIdentifier(name) {
		name = "main"
	}
	pack := strings.TrimSuffix(j.destination, ".go") + ".zip"
	if err := os.Rename(j.Output, pack); err != nil {
		return err
	}
	return os.WriteFile(j.destination, fmt.Appendf(nil, goTemplate, name, filepath.Base(pack)), 0o666)
}
