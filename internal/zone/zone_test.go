package zone

import (
	"testing"
	"time"
)

func seconds(t *testing.T, moment string) (int64, int) {
	t.Helper()
	parsed, err := time.Parse("2006-01-02 15:04", moment)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Unix(), parsed.Year()
}

func TestHistoryAndRule(t *testing.T) {
	begin, _ := seconds(t, "2000-04-02 07:00")
	end, _ := seconds(t, "2000-10-29 06:00")
	kinds := []Kind{{Name: "EST", Offset: -5 * 3600}, {Name: "EDT", Offset: -4 * 3600, IsDST: true}}
	z, err := New(kinds, []int64{begin, end}, []int{1, 0}, "EST5EDT,M4.1.0,M10.5.0")
	if err != nil {
		t.Fatal(err)
	}
	for wall, want := range map[string]string{
		"1990-07-01 00:00": "EST EST", "2000-04-02 02:30": "EST EDT", "2000-07-01 00:00": "EDT EDT", "2000-10-29 01:30": "EDT EST",
		"2030-01-01 00:00": "EST EST", "2030-04-07 02:00": "EST EDT", "2030-10-27 01:59": "EDT EST", "2030-10-27 02:00": "EST EST",
	} {
		at, year := seconds(t, wall)
		if got := z.Kinds[z.AtWall(at, year, false)].Name + " " + z.Kinds[z.AtWall(at, year, true)].Name; got != want {
			t.Errorf("%s is %s, want %s", wall, got, want)
		}
	}
	for utc, want := range map[string]bool{"2030-10-27 05:59": false, "2030-10-27 06:00": true, "2030-10-27 07:00": false} {
		if _, fold := z.AtUTC(seconds(t, utc)); fold != want {
			t.Errorf("fold at %s is %v", utc, fold)
		}
	}
}

func TestInvalidFooters(t *testing.T) {
	for _, footer := range []string{"EST", "EST5EDT", "A25", "A4B,M13.1.1,J1", "A4B,J0,J1", "A4B,J1/168,J2", "<>5"} {
		if _, err := New(nil, nil, nil, footer); err != ErrFooter {
			t.Errorf("%s gave %v", footer, err)
		}
	}
}

func TestSummerAllYear(t *testing.T) {
	z, err := New(nil, nil, nil, "EST5EDT,0/0,J365/25")
	if err != nil {
		t.Fatal(err)
	}
	for _, moment := range []string{"2019-01-01 00:00", "2019-01-01 04:00", "2020-12-31 23:59"} {
		at, year := seconds(t, moment)
		if kind, fold := z.AtUTC(at, year); fold || !z.Kinds[kind].IsDST || z.AtWall(at, year, false) != kind {
			t.Errorf("%s is not plain summer time", moment)
		}
	}
}
