// Package civil has the arithmetic and the ISO 8601 forms of dates and times of day, in the
// proleptic Gregorian calendar. Day 1 is 1 January of the year 1.
package civil

import (
	"cmp"
	"fmt"
	"time"
)

// Limits and units. Lengths of time are in microseconds.
const (
	MinYear, MaxYear = 1, 9999
	MaxOrdinal       = 3652059
	EpochOrdinal     = 719163 // 1 January 1970

	Second = 1_000_000
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour

	secondsPerDay = Day / Second
)

// A Date is valid if Check says so.
type Date struct{ Year, Month, Day int32 }

// Check returns the reason why d is not a date, or nil.
func (d Date) Check() error {
	if MinYear <= d.Year && d.Year <= MaxYear && 1 <= d.Month && d.Month <= 12 && 1 <= d.Day && d.Day <= 28 {
		return nil
	}
	if err := checkRange("year", d.Year, MinYear, MaxYear); err != nil {
		return err
	}
	if err := checkRange("month", d.Month, 1, 12); err != nil {
		return err
	}
	if last := (Date{d.Year, d.Month + 1, 0}).Ordinal() - (Date{d.Year, d.Month, 0}).Ordinal(); d.Day < 1 || int(d.Day) > last {
		return fmt.Errorf("day %d must be in range 1..%d for month %d in year %d", d.Day, last, d.Month, d.Year)
	}
	return nil
}

func checkRange(name string, n, low, high int32) error {
	if n < low || n > high {
		return fmt.Errorf("%s must be in %d..%d, not %d", name, low, high, n)
	}
	return nil
}

// Ordinal returns the number of the day. Package time could tell, but takes three times as long.
// A month or a day just out of range counts on into its neighbour.
func (d Date) Ordinal() int {
	// Years are counted from a March, which puts leap days last, and from one cycle before the year 0.
	const cycleYears, daysBeforeFirst = 400, 146097 + 305
	year, month := uint(d.Year+cycleYears), uint(d.Month+9)
	year, month = year+month/12-1, month%12
	return int(365*year+year/4-year/100+year/400+(153*month+2)/5) + int(d.Day) - daysBeforeFirst - 1
}

// FromOrdinal is the inverse of Ordinal.
func FromOrdinal(n int) Date {
	year, month, day := time.Unix(int64(n-EpochOrdinal)*secondsPerDay, 0).UTC().Date()
	return Date{int32(year), int32(month), int32(day)}
}

// Weekday counts from Monday, which is 0.
func (d Date) Weekday() int { return (d.Ordinal() + 6) % 7 }

// YearDay counts from 1.
func (d Date) YearDay() int { return d.Ordinal() - Date{d.Year, 1, 0}.Ordinal() }

// Week returns the ISO year and week, which are those of the week's Thursday.
func (d Date) Week() (year, week int) {
	thursday := FromOrdinal(d.Ordinal() - d.Weekday() + 3)
	return int(thursday.Year), (thursday.YearDay()-1)/7 + 1
}

// FromWeek returns the date for an ISO year, week and weekday.
func FromWeek(year, week, day int32) (Date, error) {
	if err := checkRange("year", year, MinYear, MaxYear); err != nil {
		return Date{}, err
	}
	if _, last := (Date{year, 12, 28}).Week(); week < 1 || int(week) > last {
		return Date{}, invalid(fmt.Sprintf("Invalid week: %d", week))
	}
	if day < 1 || day > 7 {
		return Date{}, invalid(fmt.Sprintf("Invalid weekday: %d (range is [1, 7])", day))
	}
	inFirstWeek := Date{year, 1, 4}
	d := FromOrdinal(inFirstWeek.Ordinal() - inFirstWeek.Weekday() + int(7*(week-1)+day-1))
	return d, d.Check()
}

// invalid is an error whose wording is Python's, and so breaks Go's conventions.
type invalid string

func (message invalid) Error() string { return string(message) }

// A Clock is a time of day, valid if Check says so.
type Clock struct{ Hour, Minute, Second, Microsecond int32 }

// Check returns the reason why c is not a time of day, or nil.
func (c Clock) Check() error {
	if uint32(c.Hour) < 24 && uint32(c.Minute) < 60 && uint32(c.Second) < 60 && uint32(c.Microsecond) < Second {
		return nil
	}
	return cmp.Or(checkRange("hour", c.Hour, 0, 23), checkRange("minute", c.Minute, 0, 59), checkRange("second", c.Second, 0, 59),
		checkRange("microsecond", c.Microsecond, 0, Second-1))
}

// Elapsed returns the time since midnight.
func (c Clock) Elapsed() int {
	return int(c.Hour)*Hour + int(c.Minute)*Minute + int(c.Second)*Second + int(c.Microsecond)
}

// ClockAt is the inverse of Elapsed.
func ClockAt(n int) Clock {
	seconds := uint32(uint(n) / Second)
	return Clock{int32(seconds / 3600), int32(seconds / 60 % 60), int32(seconds % 60), int32(uint(n) % Second)}
}

// SplitDays returns whole days, rounded down, and the rest.
func SplitDays(n int) (days, rest int) {
	if days, rest = n/Day, n%Day; rest < 0 {
		return days - 1, rest + Day
	}
	return days, rest
}

// An Instant counts microseconds from the start of 1970, on some clock.
type Instant int

// At returns the instant for a date and a time of day.
func At(d Date, c Clock) Instant { return Instant((d.Ordinal()-EpochOrdinal)*Day + c.Elapsed()) }

// Split is the inverse of At.
func (i Instant) Split() (Date, Clock) {
	days, rest := SplitDays(int(i))
	return FromOrdinal(days + EpochOrdinal), ClockAt(rest)
}

// Zone returns the abbreviation and the offset that a zone has at a universal instant.
func (i Instant) Zone(zone *time.Location) (name string, offset Instant) {
	name, seconds := time.UnixMicro(int64(i)).In(zone).Zone()
	return name, Instant(seconds) * Second
}

func (i Instant) offset(zone *time.Location) Instant {
	_, offset := i.Zone(zone)
	return offset
}

// Local returns what a zone's clocks show at a universal instant, and whether they show it for the second time.
func (i Instant) Local(zone *time.Location) (local Instant, fold bool) {
	now, before := i.offset(zone), (i - Day).offset(zone)
	return i + now, before > now && (i+now-before).offset(zone) == before
}

// Universal is the inverse of Local. In a gap, fold chooses the offset from after the change.
func (i Instant) Universal(zone *time.Location, fold bool) Instant {
	preferred, other := (i - Day).offset(zone), (i + Day).offset(zone)
	if fold {
		preferred, other = other, preferred
	}
	for _, offset := range [...]Instant{preferred, other, i.offset(zone)} {
		if (i - offset).offset(zone) == offset {
			return i - offset
		}
	}
	return i - preferred
}
