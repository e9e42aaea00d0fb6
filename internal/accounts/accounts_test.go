package accounts

import (
	"fmt"
	"testing"
)

func TestMalformedLinesAreSkipped(t *testing.T) {
	users := ParseUsers("#a:x:1:1:::\nroot:x:0:0:Root:/root:/bin/sh\nshort:x:2\nbad:x:two:2:::\n")
	if got := fmt.Sprint(users); got != "[{root x 0 0 Root /root /bin/sh}]" {
		t.Errorf("users: %s", got)
	}
	if got := fmt.Sprint(ParseGroups("staff:x:50:a,b\n\nnone:x:51:")); got != "[{staff x 50 [a b]} {none x 51 []}]" {
		t.Errorf("groups: %s", got)
	}
}
