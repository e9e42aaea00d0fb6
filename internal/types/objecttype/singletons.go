package objecttype

import "github.com/krait/krait/internal/object"

//py:slot NoneType.__new__(*args, **kwargs)
//py:slot NotImplementedType.__new__(*args, **kwargs)
//py:slot ellipsis.__new__(*args, **kwargs)
func newSingleton(cls *object.Type, args []object.Value, _ *object.Tuple) (object.Value, error) {
	instance, name := object.None, cls.MessageName()
	switch cls {
	case object.NotImplementedType:
		instance = object.NotImplemented
	case object.EllipsisType:
		instance, name = object.Ellipsis, "EllipsisType"
	}
	if len(args) > 0 {
		return object.Null, object.TypeError.Errorf("%s takes no arguments", name)
	}
	return instance, nil
}

// singletonName returns the name under which builtins holds the object.
//
//py:slot NoneType.__repr__
//py:slot NotImplementedType.__repr__
//py:slot ellipsis.__repr__
//py:method NotImplementedType.__reduce__()
//py:method ellipsis.__reduce__()
func singletonName(self object.Value) string {
	switch self {
	case object.NotImplemented:
		return "NotImplemented"
	case object.Ellipsis:
		return "Ellipsis"
	}
	return "None"
}

//py:slot NoneType.__bool__
func noneTruth(_ object.Value) bool { return false }

// A fixed hash keeps the order of sets that hold None the same from run to run, and as in CPython.
//
//py:slot NoneType.__hash__
func noneHash(_ object.Value) int { return object.HashOfNone }

//py:slot NotImplementedType.__bool__
func notImplementedTruth(_ object.Value) (bool, error) {
	return false, object.TypeError.Errorf("NotImplemented should not be used in a boolean context")
}
