// Package pycompile connects the parser and the compiler to a running interpreter. It takes source
// as Python programs hold it, and reports faults as Python's exceptions and warnings.
package pycompile

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/types/codetype"
)

// Flags is the flags argument of compile. It also holds the bits of bytecode.FlagsFuture.
type Flags int

// The flags.
const (
	DontImplyDedent Flags = 0x200
	OnlyAST         Flags = 0x400
	TypeComments    Flags = 0x1000
	TopLevelAwait   Flags = 0x2000
	AllowIncomplete Flags = 0x4000
	SimplifiedAST   Flags = 0x8000
)

// A Job is the settings for turning one source into a tree or into code.
type Job struct {
	T              *object.Thread
	Filename       *object.Str
	Mode           syntax.Mode
	Flags          Flags
	Optimize       int
	FeatureVersion int
	Disabled       flow.PassSet
	Quiet          bool // no warnings are issued

	source string // once it has been parsed
}

// NewJob returns a job with the interpreter's level of optimisation.
func NewJob(t *object.Thread, filename *object.Str, mode syntax.Mode, flags Flags) *Job {
	return &Job{T: t, Filename: filename, Mode: mode, Flags: flags, Optimize: t.Interp.Config.Optimize, Disabled: t.Interp.Config.DisabledPasses}
}

// Text compiles source that is already decoded.
func Text(t *object.Thread, source string, filename *object.Str, mode syntax.Mode, flags Flags) (*object.Code, error) {
	job := NewJob(t, filename, mode, flags)
	return job.compileParsed(job.ParseText(source))
}

// Script compiles a file that the command runs itself, whose decoding errors name the file and line.
func Script(t *object.Thread, source []byte, filename *object.Str) (*object.Code, error) {
	job := NewJob(t, filename, syntax.Exec, 0)
	return job.compileParsed(job.parseBytes(source, filename.Text()))
}

// Bytes compiles encoded source, as compile() does.
func Bytes(t *object.Thread, source []byte, filename *object.Str, mode syntax.Mode, flags Flags) (*object.Code, error) {
	job := NewJob(t, filename, mode, flags)
	return job.compileParsed(job.parseBytes(source, ""))
}

// Source compiles the argument of the function "exec" or "eval".
func Source(t *object.Thread, source object.Value, function string) (*object.Code, error) {
	job, indentation := NewJob(t, object.Intern("<string>"), syntax.Exec, InheritedFlags(t)), ""
	if function == "eval" {
		job.Mode, indentation = syntax.Eval, " \t"
	}
	return job.compileParsed(job.parseValue(source, indentation, function+"() arg 1 must be a string, bytes or code object"))
}

// InheritedFlags are the __future__ features of the running code.
func InheritedFlags(t *object.Thread) Flags {
	if code := t.CurrentScope().Code; code != nil {
		return Flags(code.Flags & bytecode.FlagsFuture)
	}
	return 0
}

func (j *Job) compileParsed(tree syntax.Mod, err error) (*object.Code, error) {
	if err != nil {
		return nil, err
	}
	return j.Compile(tree)
}

// Compile compiles a valid tree.
func (j *Job) Compile(tree syntax.Mod) (*object.Code, error) {
	compiled, err := compile.Compile(tree, compile.Options{
		Filename: j.Filename.Text(), Optimize: j.Optimize, Future: bytecode.Flags(j.Flags) & bytecode.FlagsFuture,
		TopLevelAwait: j.Flags&TopLevelAwait != 0, Disabled: j.Disabled, Warn: j.warn,
	})
	if err != nil {
		return nil, j.TreeError(err)
	}
	return codetype.FromCompiled(j.T, compiled, j.Filename)
}
