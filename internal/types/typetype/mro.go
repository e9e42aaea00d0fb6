package typetype

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/objecttype"
)

// resolutionOrder asks the metaclass for the MRO of cls.
func resolutionOrder(t *object.Thread, cls *object.Type) (*object.Tuple, error) {
	method := cls.Type().Lookup(nameMRO)
	if method.IsNull() || method == object.TypeType.Lookup(nameMRO) {
		return linearize(cls)
	}
	answer, err := t.CallFound(method, cls.Value(), nil, nil)
	if err != nil {
		return nil, err
	}
	order, err := t.ToTuple(answer)
	if err != nil {
		return nil, err
	}
	if order.Len() == 0 {
		return nil, object.TypeError.Errorf("type MRO must not be empty")
	}
	for _, v := range order.Items() {
		if member, ok := v.AsType(); !ok {
			return nil, object.TypeError.Errorf("mro() returned a non-class ('%s')", v.TypeName())
		} else if !extendsLayout(cls, member) {
			return nil, object.TypeError.Errorf("mro() returned base with unsuitable layout ('%s')", member.MessageName())
		}
	}
	cls.Follow(order)
	return order, nil
}

// mro returns the order in which the class and its ancestors are searched for attributes.
//
//py:method type.mro()
func mro(cls *object.Type) (*object.List, error) {
	order, err := linearize(cls)
	return object.NewList(order.Items()...), err
}

// linearize is the C3 algorithm. It merges the orders of the bases and the list of the bases, each time
// taking the first head that is in no list's tail.
func linearize(cls *object.Type) (*object.Tuple, error) {
	bases := cls.Bases.Items()
	if len(bases) == 1 {
		inherited := object.Cast[object.Type](bases[0]).MRO.Items()
		order := object.AllocTuple(1 + len(inherited))
		order.Items()[0] = cls.Value()
		copy(order.Items()[1:], inherited)
		return order, nil
	}
	lists := make([][]object.Value, 0, len(bases)+1)
	for i, base := range bases {
		if slices.Contains(bases[i+1:], base) {
			return nil, object.TypeError.Errorf("duplicate base class %s", object.Cast[object.Type](base).ShortName())
		}
		lists = append(lists, object.Cast[object.Type](base).MRO.Items())
	}
	lists = append(lists, bases)
	order := append(make([]object.Value, 0, 16), cls.Value())
	for {
		if lists = slices.DeleteFunc(lists, func(list []object.Value) bool { return len(list) == 0 }); len(lists) == 0 {
			return object.NewTuple(order...), nil
		}
		next := freeHead(lists)
		if next.IsNull() {
			return nil, inconsistentOrder(lists)
		}
		order = append(order, next)
		for i, list := range lists {
			if list[0] == next {
				lists[i] = list[1:]
			}
		}
	}
}

func freeHead(lists [][]object.Value) object.Value {
	for _, candidate := range lists {
		if !slices.ContainsFunc(lists, func(list []object.Value) bool { return slices.Contains(list[1:], candidate[0]) }) {
			return candidate[0]
		}
	}
	return object.Null
}

func inconsistentOrder(lists [][]object.Value) error {
	var names []string
	for i, list := range lists {
		if !slices.ContainsFunc(lists[:i], func(earlier []object.Value) bool { return earlier[0] == list[0] }) {
			names = append(names, object.Cast[object.Type](list[0]).ShortName())
		}
	}
	return object.TypeError.Errorf("Cannot create a consistent method resolution order (MRO) for bases %s", strings.Join(names, ", "))
}

//py:setter type.__bases__ deletable
func setBases(t *object.Thread, cls *object.Type, value object.Value) error {
	if err := checkAssignment(t, cls, "__bases__", value); err != nil {
		return err
	}
	bases, err := checkNewBases(cls, value)
	if err != nil {
		return err
	}
	base, err := layoutBase(bases)
	if err != nil {
		return err
	}
	if err := objecttype.CheckSameLayout("__bases__", cls.Base, base); err != nil {
		return err
	}
	oldBases, oldBase := cls.Bases, cls.Base
	cls.SetBases(t, bases, base)
	var undo []formerOrder
	if err = reorder(t, cls, &undo); err != nil && cls.Bases == bases {
		cls.SetBases(t, oldBases, oldBase)
		// Bases go first, because a class may copy its base's slots.
		for _, former := range undo {
			former.cls.SetMRO(t, former.order)
		}
	}
	return err
}

func checkNewBases(cls *object.Type, value object.Value) (*object.Tuple, error) {
	bases, ok := value.AsTuple()
	if !ok {
		return nil, object.TypeError.Errorf("can only assign tuple to %s.__bases__, not %s", cls.Name, value.TypeName())
	}
	if bases.Len() == 0 {
		return nil, object.TypeError.Errorf("can only assign non-empty tuple to %s.__bases__, not ()", cls.Name)
	}
	for _, v := range bases.Items() {
		if base, ok := v.AsType(); !ok {
			return nil, object.TypeError.Errorf("%s.__bases__ must be tuple of classes, not '%s'", cls.Name, v.TypeName())
		} else if base.IsSubtype(cls) || descendsFrom(base, cls) {
			return nil, object.TypeError.Errorf("a __bases__ item causes an inheritance cycle")
		}
	}
	return bases, nil
}

// descendsFrom follows __bases__, which is true even while the MROs are being recomputed.
func descendsFrom(cls, ancestor *object.Type) bool {
	for seen, i := []object.Value{cls.Value()}, 0; i < len(seen); i++ {
		if seen[i] == ancestor.Value() {
			return true
		}
		for _, base := range object.Cast[object.Type](seen[i]).Bases.Items() {
			if !slices.Contains(seen, base) {
				seen = append(seen, base)
			}
		}
	}
	return false
}

type formerOrder struct {
	cls   *object.Type
	order *object.Tuple
}

// reorder recomputes the MRO of a class and all its subclasses.
func reorder(t *object.Thread, cls *object.Type, undo *[]formerOrder) error {
	if err := t.Enter(" while changing bases"); err != nil {
		return err
	}
	defer t.Leave()
	before := cls.MRO
	order, err := resolutionOrder(t, cls)
	if err != nil || cls.MRO != before {
		return err // if the mro method itself assigned __bases__, that has done the work
	}
	if !slices.ContainsFunc(*undo, func(former formerOrder) bool { return former.cls == cls }) {
		*undo = append(*undo, formerOrder{cls, before})
	}
	cls.SetMRO(t, order)
	for _, sub := range cls.Subclasses(t) {
		if err := reorder(t, sub, undo); err != nil {
			return err
		}
	}
	return nil
}
