package vm

import (
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A routineList knows the routines of an interpreter without keeping them alive.
type routineList struct {
	sync.Mutex
	routines []weak.Pointer[regcode.Routine]
}

func (l *routineList) add(r *regcode.Routine) {
	l.Lock()
	defer l.Unlock()
	if len(l.routines) == cap(l.routines) {
		l.routines = slices.DeleteFunc(l.routines, func(p weak.Pointer[regcode.Routine]) bool { return p.Value() == nil })
		l.routines = slices.Grow(l.routines, len(l.routines))
	}
	l.routines = append(l.routines, weak.Make(r))
}

// all yields the routines that are alive. It needs a pause.
func (l *routineList) all(yield func(*regcode.Routine) bool) {
	for _, pointer := range l.routines {
		if r := pointer.Value(); r != nil && !yield(r) {
			return
		}
	}
}

// ForgetCaches empties the inline caches, which keep classes and namespaces alive. It needs a pause.
func (vm *VM) ForgetCaches(t *thread) {
	for r := range vm.translated.all {
		if r.Compiled != nil {
			vm.Tier.Forget(t, r)
		}
		for pc := range r.Instructions {
			switch in := &r.Instructions[pc]; in.Op {
			case regcode.LoadAttr, regcode.LoadMethod, regcode.StoreAttr:
				in.Cache, in.Misses = unsafe.Pointer(object.NoAccess), 0
			case regcode.LoadName, regcode.LoadGlobal, regcode.StoreName, regcode.StoreGlobal:
				in.Cache, in.Misses = unsafe.Pointer(&noGlobal), 0
			default:
				if regcode.Add <= in.Op && in.Op <= regcode.Xor && cachesOperator(in) {
					in.Cache = nil
				}
			}
		}
	}
}
