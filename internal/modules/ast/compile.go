package ast

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
)

const knownFlags = pycompile.Flags(bytecode.FlagsFuture|bytecode.FlagNested) | pycompile.DontImplyDedent | pycompile.OnlyAST |
	pycompile.TypeComments | pycompile.TopLevelAwait | pycompile.AllowIncomplete | pycompile.SimplifiedAST

// compileSource turns text, bytes or a syntax tree into a code object for exec or eval.
//
// The mode is "exec" for statements, "eval" for one expression, or "single" for one interactive
// statement. The flags select __future__ features, in addition to the caller's unless dont_inherit
// is true, and ast.PyCF_ONLY_AST asks for the tree instead of code.
//
//py:function builtins.compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1, *, _feature_version=-1)
func compileSource(t *object.Thread, source object.Value, filename pycompile.Filename, modeName string, flags int32, dontInherit bool, optimize, featureVersion int32) (object.Value, error) {
	mode, validMode := pycompile.ModeNamed(modeName)
	job := pycompile.NewJob(t, filename.Str, mode, pycompile.Flags(flags))
	wantsTree := job.Flags&pycompile.OnlyAST != 0
	switch {
	case job.Flags&^knownFlags != 0:
		return object.Null, object.ValueError.Errorf("compile(): unrecognised flags")
	case optimize < -1 || optimize > 2:
		return object.Null, object.ValueError.Errorf("compile(): invalid optimize value")
	case !validMode && wantsTree:
		return object.Null, object.ValueError.Errorf("compile() mode must be 'exec', 'eval', 'single' or 'func_type'")
	case !validMode:
		return object.Null, object.ValueError.Errorf("compile() mode must be 'exec', 'eval' or 'single'")
	case mode == syntax.FuncType && !wantsTree:
		return object.Null, object.ValueError.Errorf("compile() mode 'func_type' requires flag PyCF_ONLY_AST")
	}
	if optimize >= 0 {
		job.Optimize = int(optimize)
	}
	if featureVersion >= 0 && wantsTree {
		job.FeatureVersion = int(featureVersion)
	}
	if !dontInherit {
		job.Flags |= pycompile.InheritedFlags(t)
	}
	tree, err := treeOf(job, source)
	switch {
	case err != nil:
		return object.Null, err
	case !wantsTree:
		code, err := job.Compile(tree)
		return object.ValueOrNone(code), err
	case job.Flags&pycompile.SimplifiedAST != 0:
		compile.Simplify(tree, job.Optimize)
	}
	return export(t, tree)
}

func treeOf(job *pycompile.Job, source object.Value) (syntax.Mod, error) {
	if root := state.Of(job.T).root; root != nil && source.Kind() != object.KindStr {
		if isNode, err := job.T.IsInstance(source, root.Value()); err != nil {
			return nil, err
		} else if isNode {
			return importTree(job.T, source, job.Mode)
		}
	}
	return job.Parse(source, "compile() arg 1 must be a string, bytes or AST object")
}
