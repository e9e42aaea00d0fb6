//go:build gc && !go1.27 && goexperiment.greenteagc && !race && !msan && !asan

package heap

import "testing"

func TestThisReleaseOfGoIsUnderstood(t *testing.T) {
	if !pagesAreAsExpected() {
		t.Error("the runtime's pages are not laid out as page.go says")
	}
}
