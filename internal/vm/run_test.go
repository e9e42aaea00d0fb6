package vm

import (
	"os/exec"
	"regexp"
	"testing"
)

// Go cuts its inlining allowance to a quarter in a very large function, which would make a call of each operand fetch.
func TestDispatchLoopInlinesItsHelpers(t *testing.T) {
	report, err := exec.Command("go", "build", "-gcflags=-m", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, report)
	}
	for _, helper := range []string{"(*frame).get", "(*frame).finish", "smallFloat", "smallProduct", "object.(*List).Peek"} {
		if !regexp.MustCompile(`run\.go:\d+:\d+: inlining call to ` + regexp.QuoteMeta(helper) + "\n").Match(report) {
			t.Errorf("run no longer inlines %s", helper)
		}
	}
}
