package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

func (tr *translator) pattern(in *regcode.Instruction) bool {
	switch in.Op {
	case regcode.MatchSequence:
		tr.write(in.A, tr.hasFlag(tr.object(0, in.B), object.MatchesSequence))
	case regcode.MatchMapping:
		tr.write(in.A, tr.hasFlag(tr.object(0, in.B), object.MatchesMapping))
	case regcode.MatchClass:
		return tr.matchClass(in)
	default:
		return false
	}
	return true
}

// hasFlag reads the flags of a class when it runs, because registering it with an ABC changes them.
func (tr *translator) hasFlag(x input, flag object.Flags) *ssa.Value {
	flags := tr.load(typeFlags, tr.typeOf(x))
	return tr.Op(ssa.BoxBool, tr.Compare(ssa.Ne, tr.Op(ssa.And, flags, tr.Int(int64(flag))), tr.Int(0)))
}

// patternNames lists the attributes that a class pattern takes, with nil for the subject itself.
func (tr *translator) patternNames(cls *object.Type, positional int, keywords *object.Tuple) (names []*object.Str, ok bool) {
	var entries []object.Value
	switch matchArgs := tr.lookUp(cls, "__match_args__"); {
	case positional == 0:
	case !tr.inherits(cls.Type(), object.TypeType, "__match_args__", "__getattribute__", "__getattr__"):
		return nil, false
	case matchArgs.IsNull() && positional == 1 && cls.Flags&object.MatchesSelf != 0:
		names = append(names, nil)
	case matchArgs.OrNone().Is(object.TupleType) && positional <= object.Cast[object.Tuple](matchArgs).Len():
		entries = object.Cast[object.Tuple](matchArgs).Items()[:positional]
	default:
		return nil, false
	}
	for _, entry := range slices.Concat(entries, keywords.Items()) {
		if !entry.Is(object.StrType) || slices.Contains(names, object.Cast[object.Str](entry).Interned()) {
			return nil, false
		}
		names = append(names, object.Cast[object.Str](entry).Interned())
	}
	return names, true
}

// matchClass is for subjects whose shape decides the match, and has the attributes in its slots.
func (tr *translator) matchClass(in *regcode.Instruction) bool {
	operands := tr.frame.List(in.D)
	class, _ := known(tr.operand(operands[1]))
	keywords, _ := known(tr.operand(operands[2]))
	positional, _ := smallConstant(tr.operand(operands[3]))
	if class.OrNone().Kind() != object.KindType || !keywords.OrNone().Is(object.TupleType) {
		return false
	}
	classes := tr.plainClasses(class, "__instancecheck__")
	names, ok := tr.patternNames(object.Cast[object.Type](class), positional, object.Cast[object.Tuple](keywords))
	if classes == nil || !ok {
		return false
	}
	subject := tr.object(0, operands[0])
	tr.write(in.A, tr.valueByShape(subject.Value, subject.seen, tr.stepValue, func(shape *object.Shape) valuePath {
		if holds, isSure := tr.isInstanceOf(shape.Type, classes); !isSure {
			return nil
		} else if !holds {
			return func(*ssa.Value) *ssa.Value { return tr.none }
		}
		accesses := make([]*object.Access, len(names))
		for i, name := range names {
			if name == nil {
				continue
			} else if accesses[i] = shape.Getter(name); accesses[i].Kind != object.AccessSlot || !tr.steadyAccess(accesses[i]) {
				return nil
			}
		}
		return func(needs *ssa.Value) *ssa.Value {
			found := slices.Repeat([]*ssa.Value{subject.Value}, len(accesses))
			for i, access := range accesses {
				if access != nil {
					found[i] = tr.loadSlot(subject.Value, access, needs)
				}
			}
			return tr.newTuple(found...)
		}
	}))
	return true
}
