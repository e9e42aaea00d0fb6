package object

import (
	"testing"
	"time"
)

func TestOnlyLastingContentionEndsTurns(t *testing.T) {
	for _, c := range []struct {
		wait, period time.Duration
		endsTurns    bool
	}{
		{100 * time.Microsecond, 10 * time.Millisecond, false},
		{3 * time.Millisecond, time.Second, false},
		{20 * time.Microsecond, 40 * time.Microsecond, true},
		{100 * time.Millisecond, 200 * time.Millisecond, true},
	} {
		var waiting contention
		now, ended := time.Now(), false
		for range 10_000 {
			ended = waiting.add(now, now.Add(c.wait)) || ended
			now = now.Add(c.period)
		}
		if ended != c.endsTurns {
			t.Errorf("waiting %v in every %v: ended is %v", c.wait, c.period, ended)
		}
	}
}
