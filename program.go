package krait

import (
	"context"
	"maps"
	"weak"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/types/transcode"
)

// A Program is compiled source, which any number of interpreters may run any number of times.
type Program struct{ template *object.CodeTemplate }

// Compile compiles an expression, or else statements. The file name is for tracebacks.
func Compile(filename, source string) (*Program, error) {
	py, err := New(Config{})
	if err != nil {
		return nil, err
	}
	defer py.Close()
	program := new(Program)
	err = py.run(context.Background(), func(t *object.Thread) error {
		text, name := transcode.DecodeFS(source).Text(), transcode.DecodeFS(filename)
		code, err := pycompile.Text(t, text, name, syntax.Eval, 0)
		if err != nil {
			code, err = pycompile.Text(t, text, name, syntax.Exec, 0)
		}
		if err == nil {
			program.template = object.NewCodeTemplate(code)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return program, nil
}

// Run runs a program in the module __main__. It returns the value of an expression, and None for statements.
func (py *Interpreter) Run(ctx context.Context, program *Program) (Value, error) {
	return py.value(ctx, func(t *object.Thread) (object.Value, error) {
		code, err := py.codeOf(t, program)
		if err != nil {
			return object.Null, err
		}
		return py.runCode(t, code)
	})
}

// codeOf returns the interpreter's own copy of a program, which keeps its caches and machine code between runs.
func (py *Interpreter) codeOf(t *object.Thread, program *Program) (*object.Code, error) {
	key := weak.Make(program)
	py.mu.Lock()
	code := py.programs[key]
	py.mu.Unlock()
	if code != nil {
		return code, nil
	}
	code, err := program.template.Copy(t)
	if err != nil {
		return nil, err
	}
	py.mu.Lock()
	defer py.mu.Unlock()
	if py.programs == nil {
		py.programs = map[weak.Pointer[Program]]*object.Code{}
	}
	if len(py.programs) >= py.pruneAt {
		maps.DeleteFunc(py.programs, func(p weak.Pointer[Program], _ *object.Code) bool { return p.Value() == nil })
		py.pruneAt = 2 * len(py.programs)
	}
	py.programs[key] = code
	return code, nil
}
