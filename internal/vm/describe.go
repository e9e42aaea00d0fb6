package vm

import (
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// DescribeForm says how an instruction has been specialised for its operands, if that is worth telling.
func DescribeForm(in *instruction) string {
	switch form := in.Form &^ (regcode.Probed | regcode.Traced); {
	case form == general:
		return "general form"
	case form == addK, form == subtractK, form == multiplyK, form == multiplyConstant, form == moduloK, form == floorDivideK,
		jumpLess <= form && form < jumpCompare && (form-jumpLess)%2 == 1:
		return "form with a constant"
	case form == add, form == subtract, form == multiply, jumpLess <= form && form < jumpCompare:
		return "form for two registers"
	}
	return ""
}

// DescribeCache says what an instruction's inline cache holds, if anything.
func DescribeCache(in *instruction) string {
	switch in.Op {
	case regcode.LoadName, regcode.LoadGlobal, regcode.StoreName, regcode.StoreGlobal:
		switch binding := cachedGlobal(in); {
		case binding == &noGlobal:
		case binding.Current.IsNull():
			return "cache: a builtin"
		default:
			return "cache: a global"
		}
	case regcode.LoadAttr, regcode.LoadMethod, regcode.StoreAttr:
		if access := (*object.Access)(in.Cache); access.Shape != nil {
			return fmt.Sprintf("cache: %s of %s", describeAccess(access), access.Shape.Type.ShortName())
		}
	}
	return ""
}

func describeAccess(access *object.Access) string {
	switch access.Kind {
	case object.AccessSlot:
		return fmt.Sprint("slot ", access.Index)
	case object.AccessAdd:
		return fmt.Sprint("new slot ", access.Index)
	case object.AccessDescriptor, object.AccessBound:
		return "a descriptor"
	case object.AccessMethod:
		return "a method"
	}
	return "an attribute"
}
