package vm

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// pushCall binds arguments to a function's parameters in a new frame, and makes that the running one.
func pushCall(t *thread, fn *object.Function, self value, args []value, kw *object.Tuple) (*frame, error) {
	r := (*regcode.Routine)(unsafe.Pointer(fn.Routine))
	if r == nil {
		var err error
		if r, err = Translate(t, fn.Code); err != nil {
			return nil, err
		}
		fn.Routine = &r.Routine
	}
	if t.Headroom <= 0 {
		return nil, object.TooDeep("")
	}
	var f *frame
	if t.Stack.HasRoom(r.FrameWords) {
		f = (*frame)(t.Stack.Take(r.FrameWords))
		f.Back, f.Function, f.Routine, f.Exit = t.Frame, fn, &r.Routine, toGo
	} else {
		f = push(t, fn, r)
	}
	first := 0
	if !self.IsNull() {
		first = 1
	}
	if missing := r.ExactArgs - first - len(args); kw == nil && (missing == 0 || missing > 0 && fillDefaults(f, r.ExactArgs, missing)) {
		if first == 1 {
			f.set(0, self)
		}
		for i, arg := range args {
			f.set(int32(first+i), arg)
		}
	} else if err := BindArguments(fn, r.Code, f.registers(0, r.Code.ParamCount()), self, args, kw); err != nil {
		t.Stack.Pop(r.FrameWords)
		return nil, err
	}
	if r.Namespace >= 0 {
		f.set(r.Namespace, fn.Globals.Value())
	}
	t.Frame = f.core()
	t.Headroom--
	// The first instructions need no dispatch.
	in := unsafe.SliceData(r.Instructions)
	if closure := fn.Closure; in.Form == copyClosure && closure.Len() == int(f.operands(in).count) {
		f.takeClosure(closure)
		in = advance(in, 1)
	}
	if in.Form == countHeat && r.Budget > 0 && !t.IsPoked() {
		r.Budget--
		in = advance(in, in.D)
	}
	f.PC = in.PC
	return f, nil
}

// fillDefaults fills the last few of a plain function's parameters, if it has the defaults.
func fillDefaults(f *frame, params, missing int) bool {
	defaults := f.Function.Defaults
	if missing > defaults.Len() {
		return false
	}
	for i := 1; i <= missing; i++ {
		f.set(int32(params-i), defaults.At(defaults.Len()-i))
	}
	return true
}

// BindArguments fills params, which start as Null, with a call's arguments and the function's defaults.
func BindArguments(fn *object.Function, code *object.Code, params []value, self value, args []value, kw *object.Tuple) error {
	positional, keywords := args[:len(args)-kw.Len()], args[len(args)-kw.Len():]
	given, bound := len(positional), 0
	if !self.IsNull() {
		if given++; code.ArgCount > 0 {
			params[0], self, bound = self, null, 1
		}
	}
	for ; bound < code.ArgCount && len(positional) > 0; bound++ {
		params[bound], positional = positional[0], positional[1:]
	}
	named := code.ArgCount + code.KwOnlyArgCount
	if code.Flags&bytecode.FlagVarArgs != 0 {
		params[named] = restTuple(self, positional)
	}
	var extra *object.Dict
	if code.Flags&bytecode.FlagVarKeywords != 0 {
		extra = object.NewDict()
		params[len(params)-1] = extra.Value()
	}
	if kw != nil {
		if err := bindKeywords(fn, code, params[:named], extra, kw, keywords); err != nil {
			return err
		}
	}
	if given > code.ArgCount && code.Flags&bytecode.FlagVarArgs == 0 {
		return tooManyPositional(fn, code, params[code.ArgCount:named], given)
	}
	return bindDefaults(fn, code, params[:named], bound)
}

func restTuple(self value, rest []value) value {
	if self.IsNull() {
		return object.NewTuple(rest...).Value()
	}
	tuple := object.AllocTuple(1 + len(rest))
	tuple.Items()[0] = self
	copy(tuple.Items()[1:], rest)
	return tuple.Value()
}

// parameterNamed returns the index of a name among interned ones, or -1.
func parameterNamed(names []value, name *object.Str) int {
	if i := slices.Index(names, name.Value()); i >= 0 || name.IsInterned() {
		return i
	}
	return slices.IndexFunc(names, func(candidate value) bool { return name.Equal(object.Cast[object.Str](candidate)) })
}

func bindKeywords(fn *object.Function, code *object.Code, params []value, extra *object.Dict, kw *object.Tuple, keywords []value) error {
	names := code.LocalNames.Items()[code.PosOnlyArgCount:len(params)]
	for i, key := range kw.Items() {
		name := object.Cast[object.Str](key)
		at := parameterNamed(names, name)
		switch {
		case at < 0 && extra == nil:
			return unexpectedKeyword(fn, code, kw, name)
		case at < 0:
			if extra.Len() == 0 {
				extra.MakeRoom(kw.Len() - i)
			}
			extra.AddNew(name, keywords[i])
		case !params[code.PosOnlyArgCount+at].IsNull():
			return object.TypeError.Errorf("%s() got multiple values for argument '%s'", fn.QualName(), name)
		default:
			params[code.PosOnlyArgCount+at] = keywords[i]
		}
	}
	return nil
}

func bindDefaults(fn *object.Function, code *object.Code, params []value, bound int) error {
	defaults := fn.Defaults
	firstDefault := code.ArgCount - defaults.Len()
	for i := bound; i < code.ArgCount; i++ {
		if !params[i].IsNull() {
			continue
		}
		if i < firstDefault {
			return missingArguments(fn, code, "positional", params, 0, firstDefault)
		}
		params[i] = defaults.At(i - firstDefault)
	}
	complete := true
	for i := code.ArgCount; i < len(params); i++ {
		if kwDefaults := fn.KwDefaults; params[i].IsNull() && kwDefaults != nil {
			name := object.Cast[object.Str](code.LocalNames.At(i))
			if usual := kwDefaults.SlotAt(kwDefaults.Len()-(len(params)-i), name); usual != nil {
				params[i] = *usual
			} else {
				params[i] = kwDefaults.GetStr(name)
			}
		}
		complete = complete && !params[i].IsNull()
	}
	if !complete {
		return missingArguments(fn, code, "keyword-only", params, code.ArgCount, len(params))
	}
	return nil
}

func localNames(code *object.Code, start, end int) []string {
	var names []string
	for _, name := range code.LocalNames.Items()[start:end] {
		names = append(names, object.Cast[object.Str](name).Text())
	}
	return names
}

func unexpectedKeyword(fn *object.Function, code *object.Code, kw *object.Tuple, name *object.Str) error {
	misused := slices.DeleteFunc(localNames(code, 0, code.PosOnlyArgCount), func(parameter string) bool {
		return !slices.ContainsFunc(kw.Items(), func(key value) bool { return object.Cast[object.Str](key).Text() == parameter })
	})
	if len(misused) > 0 {
		return object.TypeError.Errorf("%s() got some positional-only arguments passed as keyword arguments: '%s'",
			fn.QualName(), strings.Join(misused, ", "))
	}
	return object.UnexpectedKeyword(fn.QualName().Text(), name.Text(),
		localNames(code, code.PosOnlyArgCount, code.ArgCount+code.KwOnlyArgCount))
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func missingArguments(fn *object.Function, code *object.Code, kind string, params []value, start, end int) error {
	var missing []string
	for i, name := range localNames(code, start, end) {
		if params[start+i].IsNull() {
			missing = append(missing, "'"+name+"'")
		}
	}
	list := strings.Join(missing, " and ")
	if last := len(missing) - 1; last > 1 {
		list = strings.Join(missing[:last], ", ") + ", and " + missing[last]
	}
	return object.TypeError.Errorf("%s() missing %s: %s", fn.QualName(), counted(len(missing), "required "+kind+" argument"), list)
}

func tooManyPositional(fn *object.Function, code *object.Code, keywordOnly []value, given int) error {
	takes := counted(code.ArgCount, "positional argument")
	if defaults := fn.Defaults.Len(); defaults > 0 {
		takes = fmt.Sprintf("from %d to %d positional arguments", code.ArgCount-defaults, code.ArgCount)
	}
	keywords := 0
	for _, param := range keywordOnly {
		if !param.IsNull() {
			keywords++
		}
	}
	got := fmt.Sprint(given, " were")
	if keywords > 0 {
		got = counted(given, "positional argument") + " (and " + counted(keywords, "keyword-only argument") + ") were"
	} else if given == 1 {
		got = "1 was"
	}
	return object.TypeError.Errorf("%s() takes %s but %s given", fn.QualName(), takes, got)
}
