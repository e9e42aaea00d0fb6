package interp

import (
	"fmt"
	"strings"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/modules/readline"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/report"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/types/transcode"
)

// interact runs the prompt until the input ends, or returns the SystemExit that ends it sooner.
// If it is the whole program, it begins with a banner and the user's start-up file.
func (c *command) interact(whole bool) error {
	steps := []func() error{c.callInteractiveHook}
	if whole {
		steps = []func() error{c.greet, c.runStartupFile, c.callInteractiveHook}
	}
	for _, step := range steps {
		if exit := c.survive(step); exit != nil {
			return exit
		}
	}
	if system := c.t.Interp.Host; !system.IsTerminal(0) || !c.settings.IgnoreEnvironment && system.Getenv("PYTHON_BASIC_REPL") != "" {
		return c.loop()
	}
	return c.editAndRun()
}

// editAndRun runs the library's prompt, which edits many lines at once. On a terminal that is too plain, it calls basePrompt.
func (c *command) editAndRun() error {
	console, err := c.t.ImportAttr("_pyrepl.main", "interactive_console")
	if err != nil { // there is no library
		return c.loop()
	}
	_, err = c.t.Call(console, c.t.Interp.Modules.GetText("__main__").OrNone())
	return err
}

// survive runs a step and shows its error, unless that is a SystemExit, which it returns.
func (c *command) survive(step func() error) (exit error) {
	err := report.Guard(c.t, step)
	if err == nil || object.Matches(err, object.SystemExit) {
		return err
	}
	return c.show(err)
}

func (c *command) greet() error {
	if c.settings.Quiet == 0 {
		report.Printf(c.t, "Python %s on %s\n", config.LongVersion(), config.Platform())
		if !c.settings.NoSite {
			report.Printf(c.t, `Type "help", "copyright", "credits" or "license" for more information.`+"\n")
		}
	}
	return c.enterProgram("cpython.run_stdin")
}

func (c *command) runStartupFile() error {
	if c.settings.Startup == "" {
		return nil
	}
	path := transcode.DecodeFS(c.settings.Startup)
	if err := c.t.Audit("cpython.run_startup", path.Value()); err != nil {
		return err
	}
	source, err := c.t.Interp.Host.ReadFile(c.settings.Startup)
	if err != nil {
		report.Printf(c.t, "Could not open PYTHONSTARTUP\n")
		return c.t.OSError(err, path.Value(), object.Null)
	}
	code, err := pycompile.Script(c.t, source, path)
	if err != nil {
		return err
	}
	return importer.Execute(c.t, code, c.globals)
}

func (c *command) callInteractiveHook() error {
	hook := c.t.Interp.Sys.GetText("__interactivehook__")
	if hook.IsNull() {
		return nil
	}
	err := c.t.Audit("cpython.run_interactivehook", hook)
	if err == nil {
		_, err = c.t.Call(hook)
	}
	if err != nil {
		report.Printf(c.t, "Failed calling sys.__interactivehook__\n")
	}
	return err
}

// basePrompt reads and runs statements from sys.stdin until it ends.
//
//py:function sys._baserepl()
func basePrompt(t *object.Thread) error {
	main, ok := t.Interp.Modules.GetText("__main__").OrNone().AsModule()
	if !ok {
		return object.RuntimeError.Errorf("lost __main__")
	}
	return (&command{t: t, settings: t.Interp.Config, globals: main.Dict(t)}).loop()
}

// A prompt is the state that lasts from one statement to the next.
type prompt struct {
	*command
	statements int
	future     pycompile.Flags
	ended      bool
}

func (c *command) loop() (exit error) {
	for _, initial := range [...]struct{ name, text string }{{"ps1", ">>> "}, {"ps2", "... "}} {
		if c.t.Interp.Sys.GetText(initial.name).IsNull() {
			c.t.Interp.Sys.SetText(c.t, initial.name, object.StrValue(initial.text))
		}
	}
	for p := (prompt{command: c}); !p.ended && exit == nil; {
		exit = c.survive(p.runStatement)
		_, _ = flush(c.t, "stderr"), flush(c.t, "stdout") // a failure is reported at exit
	}
	return exit
}

// runStatement reads lines until they make a statement, and runs it.
func (p *prompt) runStatement() error {
	source, err := p.readLine("ps1")
	if text := strings.TrimSpace(source); err != nil || text == "" || text[0] == '#' {
		return err
	}
	filename := object.NewStr(fmt.Sprintf("<stdin-%d>", p.statements))
	p.statements++
	for !p.ended && (needsMoreLines(source) || !strings.HasSuffix(source, "\n")) {
		line, err := p.readLine("ps2")
		if err != nil {
			return err
		}
		source += line
	}
	p.ended = false // the end of the input ends only the statement
	code, err := pycompile.Text(p.t, source, filename, syntax.Single, p.future)
	if object.Matches(err, object.SyntaxError) {
		fault := object.Cast[object.SyntaxException](p.t.ToException(err).Value())
		fault.Filename = object.StrValue("<stdin>")
		lines := strings.Split(source, "\n")
		if line, _ := fault.Line.OrNone().AsInt(); fault.Text.IsAbsent() && 0 < line && line <= len(lines) {
			fault.Text = object.StrValue(lines[line-1]) // there is no file to read it from
		}
	}
	if err != nil {
		return err
	}
	p.future |= pycompile.Flags(code.Flags & bytecode.FlagsFuture)
	importer.RegisterSource(p.t, code, object.NewStr(source), object.NewStr("<stdin>"))
	return importer.Execute(p.t, code, p.globals)
}

// readLine shows the prompt that sys has under a name, and reads a line.
func (p *prompt) readLine(promptName string) (string, error) {
	text, err := p.t.Str(p.t.Interp.Sys.GetText(promptName).OrNone())
	if err != nil {
		text = object.EmptyStr
	}
	line, err := p.ask(text.Text())
	if line != "" && err == nil {
		return line, nil
	}
	report.Printf(p.t, "\n")
	if object.Matches(err, object.KeyboardInterrupt) || object.Matches(err, object.UnicodeError) {
		return "", err
	}
	p.ended = true // reading again would only fail again
	return "", nil
}

func (p *prompt) ask(text string) (string, error) {
	sys := p.t.Interp.Sys
	stdin := sys.GetText("__stdin__").OrNone()
	if readline.Edits(p.t, stdin, sys.GetText("__stdout__").OrNone()) {
		return readline.ReadLine(p.t, text)
	}
	report.Printf(p.t, "%s", text)
	result, err := p.t.CallMethod(stdin, object.Intern("readline"))
	if line, ok := result.OrNone().AsStr(); ok {
		return line.Text(), nil
	}
	return "", err
}

// needsMoreLines reports whether the lines so far start a statement and do not finish it.
// A compound statement is finished only by an empty line.
func needsMoreLines(lines string) bool {
	options := syntax.Options{Mode: syntax.Single, AllowIncomplete: true, DontImplyDedent: true}
	if _, err := syntax.Parse(strings.TrimSuffix(lines, "\n"), options); err == nil {
		return false
	}
	_, err := syntax.Parse(lines, options)
	fault, isFault := err.(*syntax.Error)
	return err == nil || isFault && fault.Kind == syntax.IncompleteInput
}
