//go:build linux && (amd64 || arm64)

package native

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestPagesAreFreedWithTheirCode(t *testing.T) {
	if _, err := Available(); err != nil {
		t.Skip(err)
	}
	a := NewAssembler()
	a.Ret()
	code := &Code{}
	if err := code.Install(a); err != nil {
		t.Fatal(err)
	}
	page := int(code.Address-arenaAddress()) / arena.pageSize
	isFree := func() bool {
		runtime.GC()
		arena.Lock()
		defer arena.Unlock()
		return slices.Contains(arena.free, span{page, 1})
	}
	if isFree() {
		t.Fatal("the page was freed while its code was in use")
	}
	runtime.KeepAlive(code)
	for deadline := time.Now().Add(time.Minute); !isFree(); {
		if time.Now().After(deadline) {
			t.Fatal("the page was not freed")
		}
	}
}
