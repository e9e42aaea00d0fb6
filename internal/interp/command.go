package interp

import (
	"fmt"
	"os"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/lifetime"
	"github.com/krait/krait/internal/modules/signal"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/report"
)

// Exit statuses that do not come from SystemExit.
const (
	statusFailure   = 1
	StatusUsage     = 2
	statusUnflushed = 120

	// StatusInterrupted asks the caller to die of SIGINT, which tells a shell to stop too.
	StatusInterrupted = -1 << 40
)

// A command is one run of the krait command.
type command struct {
	t        *object.Thread
	settings *config.Config
	globals  *object.Dict // of __main__

	stoppedAt *object.Traceback
}

// Run does all that a command line asks, in a process that is the interpreter's own, and returns the exit status.
func Run(h *host.Host, settings *config.Config) (status int) {
	signal.TakeOver(h) // it runs beside the boot
	t, err := New(h, settings)
	lifetime.Of(t).CollectPromptly(t)
	if err != nil {
		fmt.Fprintln(os.Stderr, "Fatal Python error: cannot start:", err)
		return statusFailure
	}
	signal.Install(t)
	defer WatchMemory(t.Interp)()
	c := &command{t: t, settings: settings}
	if settings.Sandbox != nil {
		c.limit(settings.Sandbox)
	}
	err = report.Guard(t, func() error {
		if status = c.run(); !t.IsStopped() && !Shutdown(t) {
			status = statusUnflushed
		}
		if t.IsStopped() {
			status = c.reportStop()
		}
		return nil
	})
	if err != nil {
		report.Exception(t, report.Stderr(t), t.ToException(err).Value())
		return statusFailure
	}
	return status
}

func (c *command) run() int {
	if err := report.Guard(c.t, c.prepare); err != nil {
		return c.conclude(err)
	}
	if c.settings.Action == config.RunStdin && c.stdinIsInteractive() && c.settings.Show == "" {
		return c.conclude(c.interact(true))
	}
	err := c.sampled(func() error { return report.Guard(c.t, c.runProgram) })
	if !c.inspecting() {
		return c.conclude(err)
	}
	if err != nil {
		_ = c.show(err) // the user has asked to stay
	}
	return c.conclude(c.interact(false))
}

// prepare makes __main__, and sets up the warning filters, the fault handler and the site.
func (c *command) prepare() error {
	t := c.t
	c.globals = NewMain(t)
	if len(c.settings.WarnOptions) > 0 {
		if _, err := t.Import("warnings"); err != nil {
			return err
		}
	}
	if c.settings.FaultHandler {
		if _, err := t.CallImported("faulthandler", "enable"); err != nil {
			return err
		}
	}
	if c.settings.NoSite && c.settings.Sandbox == nil {
		return nil
	}
	return importer.StartSite(t)
}

func (c *command) stdinIsInteractive() bool {
	return c.settings.Interactive > 0 || c.t.Interp.Host.IsTerminal(0)
}

// inspecting reports whether a prompt follows the program, which may itself have asked for one.
func (c *command) inspecting() bool {
	asked := c.settings.Inspect > 0 || !c.settings.IgnoreEnvironment && c.t.Interp.Host.Getenv("PYTHONINSPECT") != ""
	return asked && c.stdinIsInteractive()
}

// show reports an uncaught error, after what the program has printed. It returns the SystemExit of a hook.
func (c *command) show(err error) error {
	_ = flush(c.t, "stdout") // a failure is reported at exit
	return report.Uncaught(c.t, c.t.ToException(err))
}

// conclude reports how the program ended, and returns the exit status for that.
func (c *command) conclude(err error) int {
	if err == nil {
		return 0
	}
	if c.t.IsStopped() {
		c.stoppedAt = c.t.ToException(err).Traceback
		return statusStopped
	}
	if !object.Matches(err, object.SystemExit) {
		if exit := c.show(err); exit != nil {
			return c.conclude(exit)
		}
		if c.t.ToException(err).Type() == object.KeyboardInterrupt {
			return StatusInterrupted
		}
		return statusFailure
	}

	exit := c.t.ToException(err).Value()
	code, err := c.t.GetAttr(exit, object.Intern("code"))
	switch {
	case err != nil:
		code = exit
	case code.IsNone():
		return 0
	case code.IsInt():
		if status, fits := code.AsInt(); fits {
			return status & 0xff
		}
		return 0xff
	}
	_ = flush(c.t, "stdout")
	if message, err := c.t.Str(code); err == nil {
		report.Printf(c.t, "%s\n", message)
	}
	return statusFailure
}
