package gotool

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"
)

func TestOnlyTheLicencesOverAPackageAreTaken(t *testing.T) {
	module := fstest.MapFS{"LICENSE": {}, "a/COPYING.txt": {}, "a/b/code.go": {}, "a/b/LICENSE.go": {}, "unused/LICENSE": {}}
	files := licences{}
	err := files.addOver("m", module, "a/b")
	if got := slices.Sorted(maps.Keys(files)); err != nil || !slices.Equal(got, []string{"m/LICENSE", "m/a/COPYING.txt"}) {
		t.Errorf("got %v, %v", got, err)
	}
	if err := files.addOver("m", fstest.MapFS{"code.go": {}}, "."); err == nil {
		t.Error("a module with no licence was accepted")
	}
}
