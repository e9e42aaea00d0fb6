package lower

import (
	"slices"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// The limits on inlining. Sizes count the instructions that have run.
const (
	tinyRoutine      = 12 // is inlined even at a site that runs rarely
	largestInlined   = 90
	largestRecursive = 24
	inliningBudget   = 700
	largestWary      = 30
	waryBudget       = 100
	maxInliningDepth = 7
)

// callPython calls a function whose code and globals are known to be the target's.
func (tr *translator) callPython(function *ssa.Value, target profile.Target, args []input, kw *object.Tuple) *ssa.Value {
	routine := tr.Profile(target.Code)
	var bind func() []*ssa.Value
	if routine != nil && (IsCallable(routine.Routine) || tr.canMakeCoroutine(routine)) {
		bind = tr.binder(function, target.Code, args, kw)
	}
	if bind == nil || tr.Block == nil {
		return tr.callAnything(function, args, kw)
	}
	switch {
	case tr.shouldInline(routine):
		return tr.inline(routine, function, target, bind())
	case routine.Entry == 0:
		return tr.callAnything(function, args, kw)
	}
	entry := tr.Int(0)
	if routine != tr.Routine || tr.Mode != Call {
		entry = tr.load(profileEntry, pointerTo(tr, routine))
	}
	return tr.callMachine(entry, append([]*ssa.Value{function}, bind()...)...)
}

func sizeOf(routine *profile.Routine) (size int) {
	for pc := range routine.Sites {
		if routine.Sites[pc].Samples > 0 {
			size++
		}
	}
	return size
}

func (tr *translator) shouldInline(routine *profile.Routine) bool {
	if !tr.does("inline") || routine.Sites == nil || routine.KeepsFrame || tr.frame.depth >= maxInliningDepth || routine.Registers > 2*largestInlined {
		return false
	}
	if routine.Resumable {
		return true // only as far as making the generator
	}
	size, limit := sizeOf(routine), largestInlined
	copies := 0
	for fr := tr.frame; fr != nil; fr = fr.caller {
		if fr.Routine == routine {
			copies, limit = copies+1, largestRecursive
		}
	}
	if tr.frame.site.Samples < profile.FullSample/4 && !tr.Eager || tr.inlined > inliningBudget ||
		tr.Wary && tr.inlined > waryBudget {
		limit = tinyRoutine
	} else if tr.Wary {
		limit = min(limit, largestWary)
	}
	return 0 < size && size <= limit && copies < 2 && tr.inlined < 2*inliningBudget
}

// inline translates a call of a routine in place, and gives its result.
func (tr *translator) inline(routine *profile.Routine, function *ssa.Value, target profile.Target, params []*ssa.Value) *ssa.Value {
	if tr.Block == nil {
		return tr.none
	}
	if !routine.Resumable {
		tr.inlined += sizeOf(routine)
	}
	return tr.inFrame(routine, function, target, params, func(*frame) { tr.translateFrame(0, 0) })
}

// inFrame runs translate in a new frame, and gives what that returns.
func (tr *translator) inFrame(routine *profile.Routine, function *ssa.Value, target profile.Target, params []*ssa.Value, translate func(*frame)) *ssa.Value {
	caller, miss, state := tr.frame, tr.miss, tr.callingState()
	fr := tr.pushFrame(routine, target)
	fr.callerState, fr.function, tr.miss = state, function, nil
	copy(fr.registers, params)
	translate(fr)
	tr.frame, tr.miss = caller, miss
	return tr.mergeOne(fr.returns, ssa.Tagged)
}

// binder returns how to bind arguments to a code's parameters, or nil if that is not simple or would fail.
func (tr *translator) binder(function *ssa.Value, code *object.Code, args []input, kw *object.Tuple) func() []*ssa.Value {
	named := code.ArgCount + code.KwOnlyArgCount
	params := make([]*ssa.Value, named, code.ParamCount())
	positional := values(args[:len(args)-kw.Len()])
	rest := positional[copy(params[:code.ArgCount], positional):]
	if len(rest) > 0 && code.Flags&bytecode.FlagVarArgs == 0 {
		return nil
	}
	var extras record
	for i, name := range kw.Items() {
		value := args[len(positional)+i].Value
		at := slices.IndexFunc(code.LocalNames.Items()[code.PosOnlyArgCount:named], func(parameter object.Value) bool {
			return object.Cast[object.Str](parameter).Equal(object.Cast[object.Str](name))
		})
		switch {
		case at < 0 && code.Flags&bytecode.FlagVarKeywords != 0:
			extras = record{append(extras.names, name), append(extras.values, value)}
		case at < 0 || params[code.PosOnlyArgCount+at] != nil:
			return nil
		default:
			params[code.PosOnlyArgCount+at] = value
		}
	}
	defaults := make([]func() *ssa.Value, named)
	for i, v := range params {
		if v == nil {
			if defaults[i] = tr.defaultPath(function, code, i); defaults[i] == nil {
				return nil
			}
		}
	}
	return func() []*ssa.Value {
		for i, load := range defaults {
			if load != nil {
				params[i] = load()
			}
		}
		if code.Flags&bytecode.FlagVarArgs != 0 {
			params = append(params, tr.newTuple(rest...))
		}
		if code.Flags&bytecode.FlagVarKeywords != 0 {
			params = append(params, tr.newRecord(extras))
		}
		return params
	}
}

// defaultPath returns how to get the default of parameter i, or nil.
func (tr *translator) defaultPath(function *ssa.Value, code *object.Code, i int) func() *ssa.Value {
	constant, isKnown := known(function)
	fn, fromEnd := object.Cast[object.Function](constant), code.ArgCount-i
	switch {
	case !isKnown && fromEnd > 0 && tr.confident():
		return func() *ssa.Value {
			defaults := tr.Load(functionDefaults, function, tr.Anchor())
			length := tr.Load(tupleLength, defaults, tr.require(ssa.Ne, defaults, tr.Null()))
			index := tr.Op(ssa.Sub, length, tr.Int(int64(fromEnd)))
			return tr.LoadIndexed(tupleItems, defaults, index, tr.require(ssa.Ge, index, tr.Int(0)))
		}
	case !isKnown:
	case fromEnd > 0 && fromEnd <= fn.Defaults.Len():
		defaults := fn.Defaults
		return func() *ssa.Value {
			tr.require(ssa.Eq, tr.load(functionDefaults, function), pointerTo(tr, defaults))
			return tr.constant(defaults.At(defaults.Len() - fromEnd))
		}
	case fromEnd <= 0 && fn.KwDefaults != nil:
		defaults := fn.KwDefaults
		if b := defaults.Binding(tr.t, object.Cast[object.Str](code.LocalNames.At(i))); !b.Current.IsNull() {
			return func() *ssa.Value {
				tr.require(ssa.Eq, tr.load(functionKwDefaults, function), pointerTo(tr, defaults))
				return tr.boundValue(b)
			}
		}
	}
	return nil
}
