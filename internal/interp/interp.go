// Package interp starts an interpreter, runs a program in it and shuts it down.
//
// It is where the layers meet: it gives package object its executor and its services.
// Starting runs no Python code, unless the settings or the site's folders ask for some.
package interp

import (
	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/jit"
	"github.com/krait/krait/internal/lifetime"
	"github.com/krait/krait/internal/modules/atexit"
	"github.com/krait/krait/internal/modules/io"
	"github.com/krait/krait/internal/modules/sys"
	"github.com/krait/krait/internal/modules/warnings"
	"github.com/krait/krait/internal/object"
	_ "github.com/krait/krait/internal/registry"
	"github.com/krait/krait/internal/report"
	"github.com/krait/krait/internal/types/generics"
	"github.com/krait/krait/internal/types/templatetype"
	"github.com/krait/krait/internal/types/transcode"
	"github.com/krait/krait/internal/vm"
)

// New returns the main thread of an interpreter that has sys, builtins and the standard streams.
func New(h *host.Host, settings *config.Config) (*object.Thread, error) {
	in := object.NewInterpreter(h, settings)
	in.Services, in.MaxStrDigits = services{}, settings.IntMaxStrDigits
	vm.Install(in, vm.Constructors{
		Typing1: generics.Intrinsic1, Typing2: generics.Intrinsic2,
		Template: templatetype.NewTemplate, Interpolation: templatetype.NewInterpolation,
	})
	jit.Install(in)
	lifetime.Install(in)
	t := in.Main
	if _, given := settings.XOption("parallel"); given {
		t.RunInParallel()
	}
	if err := importer.Start(t); err != nil {
		return t, err
	}
	return t, openStreams(t)
}

// NewMain makes the module __main__, and returns its namespace.
func NewMain(t *object.Thread) *object.Dict {
	globals := object.NewDict()
	t.Interp.Modules.SetText(t, "__main__", object.NewModule(t, object.Intern("__main__"), globals).Value())
	globals.SetText(t, "__builtins__", t.Interp.Modules.GetText("builtins"))
	importer.SetMainLoader(t, globals)
	return globals
}

func openStreams(t *object.Thread) error {
	open, err := t.ImportAttr("_io", "open")
	if err != nil {
		return err
	}
	t.Interp.Builtins.SetText(t, "open", open)
	if settings := t.Interp.Config; settings.StdioEncoding != "utf-8" {
		codec, err := transcode.Lookup(t, settings.StdioEncoding)
		if err != nil {
			return err
		}
		if name, ok := codec.Value().OwnAttr(object.Intern("name")).OrNone().AsStr(); ok {
			settings.StdioEncoding = name.Text() // the streams report the codec's own name
		}
	}
	for fd, name := range [...]string{"stdin", "stdout", "stderr"} {
		stream, err := io.StandardStream(t, fd)
		if err != nil {
			return err
		}
		t.Interp.Sys.SetText(t, name, stream)
		t.Interp.Sys.SetText(t, "__"+name+"__", stream)
	}
	return nil
}

// Shutdown waits for threads, runs the exit functions and flushes files.
// It reports whether all that was written to sys.stdout got out.
func Shutdown(t *object.Thread) (flushed bool) {
	if threading := t.Interp.Modules.GetText("threading"); !threading.IsAbsent() {
		if _, err := t.CallMethod(threading, object.Intern("_shutdown")); err != nil {
			t.Unraisable(err, "Exception ignored on threading shutdown", object.Null)
		}
	}
	atexit.Run(t)
	t.Interp.Finalizing.Store(true)
	t.StopOthers()
	lifetime.Of(t).FinalizeAll(t)

	err := flush(t, "stdout")
	if err != nil {
		t.Unraisable(err, "Exception ignored while flushing sys.stdout", object.Null)
	}
	flushed = flush(t, "stderr") == nil && err == nil
	io.FlushAll(t)
	return flushed
}

// flush flushes one of the streams in sys, if it is there and open.
func flush(t *object.Thread, name string) error {
	stream := t.Interp.Sys.GetText(name)
	if stream.IsAbsent() {
		return nil
	}
	if closed, _ := t.LookupAttr(stream, object.Intern("closed")); closed.IsTrue() {
		return nil
	}
	_, err := t.CallMethod(stream, object.Intern("flush"))
	return err
}

// services implements object.Services.
type services struct{}

func (services) Import(t *object.Thread, name string) (object.Value, error) {
	return importer.Module(t, object.Intern(name))
}

func (services) ImportName(t *object.Thread, name *object.Str, globals, locals, fromList, level object.Value) (object.Value, error) {
	return importer.Statement(t, name, globals, locals, fromList, level)
}

func (services) ImportFrom(t *object.Thread, module object.Value, name *object.Str) (object.Value, error) {
	return importer.From(t, module, name)
}

func (services) Warn(t *object.Thread, category *object.Type, message string, stackLevel int, source object.Value) error {
	return warnings.Warn(t, category, message, stackLevel, source)
}

func (services) Unraisable(t *object.Thread, err error, message string, culprit object.Value) {
	report.Unraisable(t, err, message, culprit)
}

func (services) Audit(t *object.Thread, event string, args *object.Tuple) error {
	return sys.Audit(t, event, args)
}
