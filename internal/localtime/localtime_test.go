package localtime

import (
	"io/fs"
	"strconv"
	"testing"
	"time"
)

func ruleZone(rule string) *time.Location {
	return LoadZone(rule, true, func(string) ([]byte, error) { return nil, fs.ErrNotExist })
}

func TestPOSIXRule(t *testing.T) {
	zone := ruleZone("EST+05EDT,M4.1.0,M10.5.0")
	const christmas, midsummer = 1040774400, 1024617600
	if f := Split(christmas, zone); f.Zone != "EST" || f.Hour != 19 || f.DST != 0 {
		t.Errorf("winter: %+v", f)
	}
	f := Split(midsummer, zone)
	if f.Zone != "EDT" || f.Offset != -4*3600 || Join(f, zone) != midsummer {
		t.Errorf("summer: %+v", f)
	}
	if f.DST = 0; Join(f, zone) != midsummer+3600 {
		t.Error("DST did not choose the offset")
	}
	if f := Split(0, ruleZone("?")); f.Zone != "UTC" {
		t.Errorf("nonsense: %+v", f)
	}
}

func TestFormat(t *testing.T) {
	zone := ruleZone("IST-5:30")
	f := Split(1230768000, zone)
	for format, want := range map[string]string{
		"%c":                 "Thu Jan  1 05:30:00 2009",
		"%F %r %Z%z":         "2009-01-01 05:30:00 AM IST+0530",
		"%-d|%_m|%5Y|%^B":    "1| 1|02009|JANUARY",
		"%G-W%V-%u %U %W %j": "2009-W01-4 00 00 001",
		"%s %q é %":          "1230768000 %q é %",
	} {
		if got := Format(format, &f, zone); got != want {
			t.Errorf("%q gave %q, want %q", format, got, want)
		}
	}
}

func TestISOWeeksAgreeWithGo(t *testing.T) {
	for day := range int64(12 * 366) {
		f := Split(day*86400, time.UTC)
		year, week := time.Unix(day*86400, 0).UTC().ISOWeek()
		if got := Format("%G %-V", &f, time.UTC); got != strconv.Itoa(year)+" "+strconv.Itoa(week) {
			t.Fatalf("%+v gave %s", f, got)
		}
	}
}
