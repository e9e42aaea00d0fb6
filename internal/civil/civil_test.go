package civil

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestDatesRoundTrip(t *testing.T) {
	for ordinal := 1; ordinal <= MaxOrdinal; ordinal += 997 {
		d := FromOrdinal(ordinal)
		year, week := d.Week()
		byWeek, _ := FromWeek(int32(year), int32(week), int32(d.Weekday()+1))
		parsed, err := ParseDate(string(d.AppendISO(nil)))
		known := time.Date(int(d.Year), time.Month(d.Month), int(d.Day), 0, 0, 0, 0, time.UTC)
		if knownYear, knownWeek := known.ISOWeek(); year != knownYear || week != knownWeek || d.YearDay() != known.YearDay() {
			t.Fatalf("%v is day %d, in week %d of %d", d, d.YearDay(), week, year)
		}
		if err != nil || d.Ordinal() != ordinal || byWeek != d || parsed != d {
			t.Fatalf("day %d is %v, by week %v, parsed %v, %v", ordinal, d, byWeek, parsed, err)
		}
	}
}

func TestFoldsAndGaps(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	repeated, skipped := At(Date{2014, 11, 2}, Clock{Hour: 1, Minute: 30}), At(Date{2015, 3, 8}, Clock{Hour: 2, Minute: 30})
	for fold, hoursBehind := range map[bool]Instant{false: 4, true: 5} {
		universal := repeated.Universal(zone, fold)
		if local, folded := universal.Local(zone); universal != repeated+hoursBehind*Hour || local != repeated || folded != fold {
			t.Errorf("fold %t: universal %d, local %d, folded %t", fold, universal, local, folded)
		}
		if universal := skipped.Universal(zone, fold); universal != skipped+(9-hoursBehind)*Hour {
			t.Errorf("gap with fold %t: universal %d", fold, universal)
		}
	}
}
