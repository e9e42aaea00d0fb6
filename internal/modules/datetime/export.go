package datetime

import (
	"time"

	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/object"
)

// TZInfoType is datetime.tzinfo, for the time zones of other packages.
var TZInfoType = zoneInfoType

// A Moment is what a time zone needs to know of a datetime.
type Moment struct {
	Seconds int64 // from 1970, on its own clock
	Year    int
	Fold    bool
	Zone    object.Value
}

// MomentOf takes v apart if it is a datetime.
func MomentOf(v object.Value) (Moment, bool) {
	dt, ok := asDateTime(v)
	if !ok {
		return Moment{}, false
	}
	wall := time.Date(int(dt.Year), time.Month(dt.Month), int(dt.Day), int(dt.Hour), int(dt.Minute), int(dt.Second), 0, time.UTC)
	return Moment{wall.Unix(), int(dt.Year), dt.fold != 0, dt.zone}, true
}

// NewOffset returns a timedelta of that many seconds.
func NewOffset(seconds int64) object.Value { return deltaOf(int(seconds) * civil.Second).Value() }
