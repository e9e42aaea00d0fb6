// Package localtime does for the time module what the C library does for
// CPython: it interprets TZ, converts between seconds and calendar fields,
// and formats those fields, always as in the C locale.
package localtime

import (
	"encoding/binary"
	"strings"
	"time"
)

// Fields is a moment on the calendar, like C's struct tm but counted as Python counts.
type Fields struct {
	Year, Month, Day     int
	Hour, Minute, Second int
	Weekday              int // Monday is 0
	YearDay              int // 1 January is 1
	DST                  int // 1, 0, or -1 if unknown
	Zone                 string
	Offset               int // seconds east of UTC
}

// LoadZone returns the zone that a value of TZ names, where set says whether the variable exists.
// It reads zone files through readFile. As in C, a value that means nothing gives UTC.
func LoadZone(tz string, set bool, readFile func(path string) ([]byte, error)) *time.Location {
	name := strings.TrimPrefix(tz, ":")
	path := name
	switch {
	case !set:
		path = "/etc/localtime"
	case name == "":
		return time.UTC
	case name[0] != '/':
		path = "/usr/share/zoneinfo/" + name
	}
	data, err := readFile(path)
	if err != nil {
		data = zoneFileForRule(name)
	}
	zone, err := time.LoadLocationFromTZData(name, data)
	if err != nil {
		return time.UTC
	}
	return zone
}

// zoneFileForRule wraps a POSIX rule, such as "EST5EDT,M3.2.0,M11.1.0", as the footer of
// a zone file (RFC 8536) with no transitions: the only form in which Go interprets one.
func zoneFileForRule(rule string) []byte {
	block := append([]byte("TZif2"), make([]byte, 15+4*4)...)
	block = binary.BigEndian.AppendUint32(block, 1) // one type of local time,
	block = binary.BigEndian.AppendUint32(block, 4) // whose name takes four bytes
	block = append(block, "\x00\x00\x00\x00\x00\x00UTC\x00"...)
	return append(append(block, block...), "\n"+rule+"\n"...)
}

// Split returns the calendar fields of a moment in a zone.
func Split(seconds int64, zone *time.Location) Fields {
	t := time.Unix(seconds, 0).In(zone)
	year, month, day := t.Date()
	f := Fields{Year: year, Month: int(month), Day: day, Weekday: (int(t.Weekday()) + 6) % 7, YearDay: t.YearDay()}
	f.Hour, f.Minute, f.Second = t.Clock()
	f.Zone, f.Offset = t.Zone()
	if t.IsDST() {
		f.DST = 1
	}
	return f
}

// Join is the inverse of Split, like mktime(3): fields out of range carry over,
// and DST, if it is known, says which of the zone's offsets they use.
func Join(f Fields, zone *time.Location) int64 {
	at := func(zone *time.Location) time.Time {
		return time.Date(f.Year, time.Month(f.Month), f.Day, f.Hour, f.Minute, f.Second, 0, zone)
	}
	guess := at(zone)
	if f.DST < 0 || guess.IsDST() == (f.DST > 0) {
		return guess.Unix()
	}
	const month = 30 * 24 * time.Hour
	for distance := month; distance <= 12*month; distance += month {
		for _, near := range [...]time.Time{guess.Add(-distance), guess.Add(distance)} {
			if near.IsDST() == (f.DST > 0) {
				_, offset := near.Zone()
				return at(time.UTC).Unix() - int64(offset)
			}
		}
	}
	if f.DST > 0 {
		return guess.Unix() - 3600
	}
	return guess.Unix()
}

// Seasons returns the standard time and the summer time that a zone has in the year of now.
// They are the same if it has only one.
func Seasons(zone *time.Location, now time.Time) (standard, summer Fields) {
	january := Split(time.Date(now.Year(), time.January, 1, 12, 0, 0, 0, time.UTC).Unix(), zone)
	july := Split(time.Date(now.Year(), time.July, 1, 12, 0, 0, 0, time.UTC).Unix(), zone)
	if january.Offset > july.Offset {
		return july, january
	}
	return january, july
}
