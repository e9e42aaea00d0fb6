package interp

import (
	"os"
	"slices"
	"strings"

	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/report"
	"github.com/krait/krait/internal/sampler"
	"github.com/krait/krait/internal/stages"
	"github.com/krait/krait/internal/syntax"
)

// showStage carries out --show. A program that fails is still shown, as far as it got.
func (c *command) showStage(data []byte, path *object.Str) error {
	source, err := pycompile.NewJob(c.t, path, syntax.Exec, 0).Decode(data, path.Text())
	if err != nil {
		return err
	}
	without, _ := c.settings.XOption("jit_without")
	program, name := stages.New(c.t, source, path.Text(), strings.Split(without, ",")...), c.settings.Show
	needsRun := slices.ContainsFunc(stages.All(), func(stage stages.Stage) bool { return stage.Name == name && stage.NeedsRun })
	var failure error
	if c.settings.RunFirst || needsRun || name == stages.Report {
		code, err := program.Code()
		if err != nil {
			return err
		}
		if name == stages.Report {
			program.WatchJIT()
		} else {
			program.Watch()
		}
		failure = importer.Execute(c.t, code, c.globals)
		_ = flush(c.t, "stdout") // a failure is reported at exit
	}
	sections, err := program.Show(name)
	if err != nil {
		return err
	}
	if len(sections) == 0 {
		report.Printf(c.t, "Nothing ran often enough to be compiled.\n")
	}
	if _, err := os.Stdout.WriteString(stages.Format(sections, source, c.wantsColour())); err != nil {
		return err
	}
	return failure
}

func (c *command) wantsColour() bool {
	system := c.t.Interp.Host
	return system.Getenv("NO_COLOR") == "" && (system.Getenv("FORCE_COLOR") != "" || system.IsTerminal(1) && system.Getenv("TERM") != "dumb")
}

// sampled carries out --profile, if it was given, around the running of a program.
func (c *command) sampled(run func() error) error {
	if c.settings.Profile == "" {
		return run()
	}
	file, err := os.Create(c.settings.Profile)
	if err != nil {
		return c.t.OSError(err, object.StrValue(c.settings.Profile), object.Null)
	}
	profile := sampler.Start(c.t.Interp)
	failure := run()
	for _, err := range []error{profile.Finish(file), file.Close()} {
		if err != nil {
			return c.t.OSError(err, object.StrValue(c.settings.Profile), object.Null)
		}
	}
	return failure
}
