//go:build js && stages

package main

import (
	"encoding/json"

	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/interp"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/stages"
)

// These requests link the JIT, so they are only in krait-stages.wasm.

// A program on its way through the compiler's stages.
var programType = object.Define[program]("_web.Program", nil, 0)

type program struct {
	object.Object
	source, filename string
	without          []string
	watched          func() *stages.Program // nil until it has been watched
}

// passNames is a parameter that takes a list of strs.
type passNames []string

// FromPython converts an argument.
func (names *passNames) FromPython(t *object.Thread, v object.Value) error {
	return t.ForEach(v, func(item object.Value) error {
		name, ok := item.AsStr()
		if !ok {
			return object.TypeError.Errorf("the name of a pass must be a string")
		}
		*names = append(*names, name.Text())
		return nil
	})
}

//py:function _web.compile(source, filename, without, /)
func compile(source, filename string, without passNames) *program {
	p := object.New[program](programType)
	p.source, p.filename, p.without = source, filename, without
	return p
}

//py:function _web.run(program, watch, /)
func run(t *object.Thread, p *program, watch bool) error {
	staged := stages.New(t, p.source, p.filename, p.without...)
	code, err := staged.Code()
	if err != nil {
		return err
	}
	if watch {
		staged.Watch()
		p.watched = func() *stages.Program { return staged }
	}
	namespace := interp.NewMain(t)
	namespace.SetText(t, "__file__", object.StrValue(p.filename))
	return importer.Execute(t, code, namespace)
}

//py:function _web.show(program, stage, without, /)
func show(t *object.Thread, p *program, stage string, without passNames) (string, error) {
	staged := stages.New(t, p.source, p.filename, p.without...)
	if p.watched != nil {
		staged = p.watched().On(t)
	}
	staged.JITWithout = without
	sections, err := staged.Show(stage)
	if err != nil {
		return "", err
	}
	return toJSON(append([]stages.Section{}, sections...))
}

//py:function _web.describe_compiler()
func describeCompiler() (string, error) {
	var all []map[string]any
	for _, stage := range stages.All() {
		if stage.Name != stages.Report { // which is about machine code that has run
			all = append(all, map[string]any{"name": stage.Name, "summary": stage.Summary, "needsRun": stage.NeedsRun})
		}
	}
	return toJSON(map[string]any{"stages": all, "bytecodePasses": stages.BytecodePasses(), "jitPasses": stages.JITPasses()})
}

func toJSON(v any) (string, error) {
	text, err := json.Marshal(v)
	return string(text), err
}
