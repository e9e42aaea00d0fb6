package interp

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/modules/marshal"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pyc"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/report"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/types/transcode"
)

func (c *command) runProgram() error {
	target := transcode.DecodeFS(c.settings.Target)
	switch c.settings.Action {
	case config.RunCommand:
		return c.runCommand(target)
	case config.RunModule:
		if err := c.enterProgram("cpython.run_module", target.Value()); err != nil {
			return err
		}
		return c.runModule(target, true)
	case config.RunFile:
		return c.runFile(target)
	}
	if err := c.enterProgram("cpython.run_stdin"); err != nil {
		return err
	}
	source, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	return c.runSource(source, object.NewStr("<stdin>"))
}

// enterProgram puts the program's folder on sys.path, and tells the audit hooks what is about to run.
func (c *command) enterProgram(event string, args ...object.Value) error {
	if !c.settings.SafePath {
		c.t.Interp.ScriptFolder, c.t.Interp.HasScriptFolder = transcode.DecodeFS(c.settings.ProgramFolder).Text(), true
		if err := c.searchFirst(transcode.DecodeFS(c.settings.ProgramFolder)); err != nil {
			return err
		}
	}
	return c.t.Audit(event, args...)
}

func (c *command) searchFirst(entry *object.Str) error {
	_, err := c.t.CallMethod(c.t.Interp.Sys.GetText("path").OrNone(), object.Intern("insert"), object.Int(0), entry.Value())
	return err
}

func (c *command) runCommand(text *object.Str) error {
	source := object.NewStr(dedent(text.Text()) + "\n")
	if err := c.enterProgram("cpython.run_command", source.Value()); err != nil {
		return err
	}
	if _, err := transcode.Encode(c.t, source, "utf-8", "strict"); err != nil {
		report.Printf(c.t, "Unable to decode the command from the command line:\n")
		return err
	}
	name := object.NewStr("<string>")
	if c.settings.Show != "" {
		return c.showStage([]byte(source.Text()), name)
	}
	code, err := pycompile.Text(c.t, source.Text(), name, syntax.Exec, 0)
	if err != nil {
		return err
	}
	importer.RegisterSource(c.t, code, source, name)
	return importer.Execute(c.t, code, c.globals)
}

// dedent removes the indentation that all lines with text have in common.
func dedent(source string) string {
	common, first := "", true
	for line := range strings.Lines(source) {
		text := strings.TrimLeft(line, " \t")
		if text == "" || text == "\n" {
			continue
		}
		if first {
			common, first = line[:len(line)-len(text)], false
		}
		for !strings.HasPrefix(line, common) {
			common = common[:len(common)-1]
		}
	}
	if common == "" {
		return source
	}
	var result strings.Builder
	for line := range strings.Lines(source) {
		if text := strings.TrimLeft(line, " \t"); text == "" || text == "\n" {
			line = common + text
		}
		result.WriteString(line[len(common):])
	}
	return result.String()
}

func (c *command) runModule(name *object.Str, setArgv0 bool) error {
	_, err := c.t.CallImported("runpy", "_run_module_as_main", name.Value(), object.Bool(setArgv0))
	return err
}

// zipSignature starts the record that ends a zip file.
const zipSignature = "PK\x05\x06"

func (c *command) runFile(path *object.Str) error {
	data, readErr := c.t.Interp.Host.ReadFile(c.settings.Target)
	onlySource := c.settings.Show != ""
	if !onlySource && (errors.Is(readErr, syscall.EISDIR) || errors.Is(readErr, syscall.ENOTDIR) || bytes.Contains(data, []byte(zipSignature))) {
		finder, err := importer.Finder(c.t, path)
		if err != nil {
			return err
		}
		if !finder.IsNone() {
			if err := c.searchFirst(path); err != nil {
				return err
			}
			return c.runModule(object.Intern("__main__"), false)
		}
	}
	if err := c.enterProgram("cpython.run_file", path.Value()); err != nil {
		return err
	}
	if readErr != nil {
		reason, _ := c.t.Str(c.t.ToException(readErr).Value())
		message, _ := c.t.Sprintf("%s: can't open file %s: %s", transcode.DecodeFS(c.settings.OrigArgv[0]), path.Value(), reason)
		report.Printf(c.t, "%s\n", message)
		return object.NewError(object.SystemExit, object.Int(StatusUsage))
	}
	if !onlySource && (pyc.HasMagic(data) || strings.HasSuffix(path.Text(), ".pyc")) {
		return c.runBytecode(data, path)
	}
	if c.settings.SkipFirstLine {
		firstLine, _, _ := bytes.Cut(data, []byte("\n"))
		data = data[len(firstLine):] // its newline keeps the line numbers right
	}
	return c.runSource(data, path)
}

func (c *command) setFile(path *object.Str) {
	c.globals.SetText(c.t, "__file__", path.Value())
	c.globals.SetText(c.t, "__cached__", object.None)
}

func (c *command) runSource(source []byte, path *object.Str) error {
	c.setFile(path)
	importer.SetMainLoader(c.t, c.globals)
	if c.settings.Show != "" {
		return c.showStage(source, path)
	}
	code, err := pycompile.Script(c.t, source, path)
	if err != nil {
		return err
	}
	return importer.Execute(c.t, code, c.globals)
}

func (c *command) runBytecode(data []byte, path *object.Str) error {
	if !pyc.HasMagic(data) {
		return object.RuntimeError.Errorf("Bad magic number in .pyc file")
	}
	code, err := marshal.Load(c.t, data[min(pyc.HeaderSize, len(data)):])
	if err != nil || !code.Is(object.CodeType) {
		return object.RuntimeError.Errorf("Bad code object in .pyc file")
	}
	loader, err := c.t.CallImported("_frozen_importlib_external", "SourcelessFileLoader", object.StrValue("__main__"), path.Value())
	if err != nil {
		return err
	}
	c.setFile(path)
	c.globals.SetText(c.t, "__loader__", loader)
	return importer.Execute(c.t, object.Cast[object.Code](code), c.globals)
}
