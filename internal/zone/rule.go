package zone

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// ErrFooter reports a TZ string that is not valid.
var ErrFooter = errors.New("invalid TZ string")

// A rule alternates between two kinds of time each year.
type rule struct {
	standard, summer int
	start, end       date
}

// A date is a moment of the year on the wall clock: Mmonth.week.day, Jday or day.
type date struct {
	form             byte
	month, week, day int
	seconds          int64
}

var footerSyntax = sync.OnceValue(func() *regexp.Regexp {
	const (
		name  = `([A-Za-z]+|<[A-Za-z0-9+-]+>)`
		clock = `([+-]?\d{1,3}(?::\d\d){0,2})`
		date  = `,(M\d\d?\.\d\.\d|J?\d{1,3})(?:/` + clock + `)?`
	)
	return regexp.MustCompile(`^` + name + clock + `(?:` + name + clock + `?` + date + date + `)?$`)
})

// parseClock reads [+-]h[:mm[:ss]].
func parseClock(clock string, maxHours int) (seconds int64, ok bool) {
	ok, unit, limit := true, 3600, maxHours
	for field := range strings.SplitSeq(strings.TrimLeft(clock, "+-"), ":") {
		n, _ := strconv.Atoi(field)
		seconds, ok = seconds+int64(n*unit), ok && n <= limit
		unit, limit = unit/60, 59
	}
	if strings.HasPrefix(clock, "-") {
		seconds = -seconds
	}
	return seconds, ok
}

func parseDate(day, clock string) (d date, ok bool) {
	const maxHours = 167
	if clock == "" {
		clock = "2"
	}
	d.seconds, ok = parseClock(clock, maxHours)
	var numbers [3]int
	for i, field := range strings.Split(strings.TrimLeft(day, "MJ"), ".") {
		numbers[i], _ = strconv.Atoi(field)
	}
	if d.form, d.day = day[0], numbers[0]; d.form != 'M' {
		return d, ok && d.day <= 365 && (d.form != 'J' || d.day >= 1)
	}
	d.month, d.week, d.day = numbers[0], numbers[1], numbers[2]
	return d, ok && 1 <= d.month && d.month <= 12 && 1 <= d.week && d.week <= 5 && d.day <= 6
}

func (z *Zone) parseFooter(footer string) error {
	const maxHours = 24
	parts := footerSyntax().FindStringSubmatch(footer)
	if parts == nil {
		return ErrFooter
	}
	behind, ok := parseClock(parts[2], maxHours) // POSIX counts westwards
	z.last, z.Kinds = len(z.Kinds), append(z.Kinds, Kind{Name: strings.Trim(parts[1], "<>"), Offset: -behind})
	if parts[3] != "" {
		summerBehind, validOffset := behind-3600, true
		if parts[4] != "" {
			summerBehind, validOffset = parseClock(parts[4], maxHours)
		}
		start, validStart := parseDate(parts[5], parts[6])
		end, validEnd := parseDate(parts[7], parts[8])
		ok = ok && validOffset && validStart && validEnd
		z.rule = &rule{z.last, z.last + 1, start, end}
		z.Kinds = append(z.Kinds, Kind{strings.Trim(parts[3], "<>"), -summerBehind, behind - summerBehind, true})
	}
	if !ok {
		return ErrFooter
	}
	if z.rule != nil && z.rule.isPermanent(z) {
		z.last, z.rule = z.rule.summer, nil
	}
	return nil
}

// in is the wall time at which the date falls in a year.
func (d date) in(year int) int64 {
	day := func(month, day int) time.Time { return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC) }
	const daysBeforeMarch = 59
	var midnight time.Time
	switch {
	case d.form == 'M':
		number := 1 + (d.day-int(day(d.month, 1).Weekday())+7)%7 + 7*(d.week-1)
		if midnight = day(d.month, number); int(midnight.Month()) != d.month { // week 5 means the last
			midnight = day(d.month, number-7)
		}
	case d.form == 'J' && d.day > daysBeforeMarch: // it never counts the 29th of February
		midnight = day(3, d.day-daysBeforeMarch)
	case d.form == 'J':
		midnight = day(1, d.day)
	default:
		midnight = day(1, d.day+1)
	}
	return midnight.Unix() + d.seconds
}

// changes are the year's two, in order.
func (r *rule) changes(z *Zone, year int) (earlier, later change) {
	earlier = change{r.start.in(year) - z.Kinds[r.standard].Offset, r.standard, r.summer}
	later = change{r.end.in(year) - z.Kinds[r.summer].Offset, r.summer, r.standard}
	if later.at < earlier.at {
		return later, earlier
	}
	return earlier, later
}

// isPermanent recognises the idiom for summer time all year: it ends just as it starts again.
func (r *rule) isPermanent(z *Zone) bool {
	const anyYear = 2001
	_, end := r.changes(z, anyYear)
	start, _ := r.changes(z, anyYear+1)
	return end.to == r.standard && end.at == start.at
}
