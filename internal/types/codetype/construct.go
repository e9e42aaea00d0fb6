package codetype

import (
	"slices"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// locals is the three tuples into which Python divides the local names.
type locals struct{ fast, cells, free *object.Tuple }

// assemble finishes a code object that a program describes.
func assemble(t *object.Thread, code *object.Code, localCount int, names locals) (*object.Code, error) {
	err := t.Audit("code.__new__", object.CopyBytes(code.Instructions).Value(), code.Filename.Value(), code.Name.Value(),
		object.Int(code.ArgCount), object.Int(code.PosOnlyArgCount), object.Int(code.KwOnlyArgCount),
		object.Int(localCount), object.Int(code.StackSize), object.Int(int(code.Flags)))
	if err != nil {
		return nil, err
	}
	if localCount != names.fast.Len() {
		return nil, object.ValueError.Errorf("code: co_nlocals != len(co_varnames)")
	}
	for _, group := range [...]**object.Tuple{&names.fast, &names.cells, &names.free} {
		if *group, err = internNames(*group); err != nil {
			return nil, err
		}
	}
	layOutLocals(code, names)
	return code, Check(code)
}

func layOutLocals(code *object.Code, names locals) {
	all := slices.Clone(names.fast.Items())
	kinds := slices.Repeat([]byte{bytecode.LocalFast}, len(all))
	for _, name := range names.cells.Items() {
		if i := slices.Index(names.fast.Items(), name); i >= 0 {
			kinds[i] |= bytecode.LocalCell
		} else {
			all, kinds = append(all, name), append(kinds, bytecode.LocalCell)
		}
	}
	for _, name := range names.free.Items() {
		all, kinds = append(all, name), append(kinds, bytecode.LocalFree)
	}
	// Python has no way to say which variables belong to inlined comprehensions.
	if code.Flags&bytecode.FlagOptimized == 0 {
		for in := range bytecode.Instructions(code.Instructions) {
			if in.Op == bytecode.LoadFastAndClear && in.Arg < names.fast.Len() {
				kinds[in.Arg] |= bytecode.LocalHidden
			}
		}
	}
	code.LocalNames, code.LocalKinds = object.NewTuple(all...), kinds
}

// exactNames replaces instances of str's subclasses with plain strings.
func exactNames(names *object.Tuple) (*object.Tuple, error) {
	exact := object.AllocTuple(names.Len())
	for i := range names.Len() {
		name, ok := names.At(i).AsStr()
		if !ok {
			return nil, object.TypeError.Errorf("name tuples must contain only strings, not '%s'", names.At(i).TypeName())
		}
		exact.Items()[i] = name.Interned().Value()
	}
	return exact, nil
}

// Builds a code object from its parts.
//
//py:slot code.__new__(argcount, posonlyargcount, kwonlyargcount, nlocals, stacksize, flags, codestring, constants, names, varnames, filename, name, qualname, firstlineno, linetable, exceptiontable, freevars=?, cellvars=?, /)
func newCode(t *object.Thread, cls *object.Type, argCount, posOnlyCount, kwOnlyCount, localCount, stackSize, flags int32,
	instructions *object.Bytes, consts, names, fast *object.Tuple, filename, name, qualName *object.Str, firstLine int32,
	lineTable, exceptionTable *object.Bytes, free, cells *object.Tuple) (*object.Code, error) {
	for i, count := range [...]int32{argCount, posOnlyCount, kwOnlyCount, localCount} {
		if count < 0 {
			return nil, object.ValueError.Errorf("code: %s must not be negative", [...]string{"argcount", "posonlyargcount", "kwonlyargcount", "nlocals"}[i])
		}
	}
	for _, group := range [...]**object.Tuple{&names, &fast, &free, &cells} {
		var err error
		if *group, err = exactNames(*group); err != nil {
			return nil, err
		}
	}
	code := object.New[object.Code](cls)
	code.Body = bytecode.Body{
		ArgCount: int(argCount), PosOnlyArgCount: int(posOnlyCount), KwOnlyArgCount: int(kwOnlyCount),
		StackSize: int(stackSize), FirstLine: int(firstLine), Flags: bytecode.Flags(flags),
		Instructions: instructions.Data(), LineTable: lineTable.Data(), ExceptionTable: exceptionTable.Data(),
	}
	code.Consts, code.Names, code.Filename, code.Name, code.QualName = consts, names, filename, name, qualName
	code.Foreign = true
	return assemble(t, code, int(localCount), locals{fast, cells, free})
}

// count is an optional argument of replace.
type count struct {
	value int
	given bool
}

func (c *count) FromPython(t *object.Thread, v object.Value) error {
	n, err := t.ToInt32(v)
	c.value, c.given = int(n), true
	return err
}

func orElse[T any](given, old *T) *T {
	if given != nil {
		return given
	}
	return old
}

func bytesOrElse(given *object.Bytes, old []byte) []byte {
	if given != nil {
		return given.Data()
	}
	return old
}

// replace returns a copy of the code with the given parts changed.
//
//py:method code.replace(*, co_argcount=?, co_posonlyargcount=?, co_kwonlyargcount=?, co_nlocals=?, co_stacksize=?, co_flags=?, co_firstlineno=?, co_code=?, co_consts=?, co_names=?, co_varnames=?, co_freevars=?, co_cellvars=?, co_filename=?, co_name=?, co_qualname=?, co_linetable=?, co_exceptiontable=?)
//py:method code.__replace__(*, co_argcount=?, co_posonlyargcount=?, co_kwonlyargcount=?, co_nlocals=?, co_stacksize=?, co_flags=?, co_firstlineno=?, co_code=?, co_consts=?, co_names=?, co_varnames=?, co_freevars=?, co_cellvars=?, co_filename=?, co_name=?, co_qualname=?, co_linetable=?, co_exceptiontable=?)
func replace(t *object.Thread, old *object.Code, argCount, posOnlyCount, kwOnlyCount, localCount, stackSize, flags, firstLine count,
	instructions *object.Bytes, consts, names, fast, free, cells *object.Tuple, filename, name, qualName *object.Str,
	lineTable, exceptionTable *object.Bytes) (*object.Code, error) {
	code := object.New[object.Code](object.CodeType)
	code.Body, code.Foreign = old.Body, true
	newLocalCount, newFlags := fastCount(old), int(old.Flags)
	for _, change := range [...]struct {
		name  string
		count count
		field *int
	}{
		{"argcount", argCount, &code.ArgCount}, {"posonlyargcount", posOnlyCount, &code.PosOnlyArgCount},
		{"kwonlyargcount", kwOnlyCount, &code.KwOnlyArgCount}, {"nlocals", localCount, &newLocalCount},
		{"stacksize", stackSize, &code.StackSize}, {"flags", flags, &newFlags}, {"firstlineno", firstLine, &code.FirstLine},
	} {
		if change.count.value < 0 {
			return nil, object.ValueError.Errorf("co_%s must be a positive integer", change.name)
		}
		if change.count.given {
			*change.field = change.count.value
		}
	}
	code.Flags = bytecode.Flags(newFlags)
	code.Instructions = bytesOrElse(instructions, old.Instructions)
	code.LineTable, code.ExceptionTable = bytesOrElse(lineTable, old.LineTable), bytesOrElse(exceptionTable, old.ExceptionTable)
	code.Consts, code.Names = orElse(consts, old.Consts), orElse(names, old.Names)
	code.Filename, code.Name, code.QualName = orElse(filename, old.Filename), orElse(name, old.Name), orElse(qualName, old.QualName)
	return assemble(t, code, newLocalCount, locals{orElse(fast, fastNames(old)), orElse(cells, cellNames(old)), orElse(free, freeNames(old))})
}
