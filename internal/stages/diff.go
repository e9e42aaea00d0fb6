package stages

import "sort"

// contextRows is how many unchanged rows are kept on each side of a change.
const contextRows = 2

// diff lists the changes from one list of steps to another.
func diff(before, after []step) []Row {
	var rows []Row
	add := func(change string, steps []step) {
		for _, s := range steps {
			s.Change = change
			rows = append(rows, s.Row)
		}
	}
	var done match
	for _, m := range commonSteps(before, after) {
		add("-", before[done.before:m.before])
		add("+", after[done.after:m.after])
		add("", after[m.after:m.after+1])
		done = match{m.before + 1, m.after + 1}
	}
	add("-", before[done.before:])
	add("+", after[done.after:])
	return nearChanges(rows)
}

type match struct{ before, after int }

// commonSteps pairs equal steps, in order. A step's place in the source makes it nearly unique, so it is
// enough to pair each with its own occurrence on the other side and keep the longest ascending run of those.
func commonSteps(before, after []step) []match {
	positions := map[step][]int{}
	for i, s := range before {
		positions[s] = append(positions[s], i)
	}
	type run struct {
		match
		previous *run
	}
	best := []*run{nil} // for each length, the run that ends earliest
	for i, s := range after {
		if len(positions[s]) == 0 {
			continue
		}
		m := match{positions[s][0], i}
		positions[s] = positions[s][1:]
		length := sort.Search(len(best)-1, func(n int) bool { return best[n+1].before > m.before })
		if length == len(best)-1 {
			best = append(best, nil)
		}
		best[length+1] = &run{m, best[length]}
	}
	matches := make([]match, len(best)-1)
	for i, r := len(matches)-1, best[len(matches)]; r != nil; i, r = i-1, r.previous {
		matches[i] = r.match
	}
	return matches
}

// nearChanges leaves out the rows that are far from any change.
func nearChanges(rows []Row) (kept []Row) {
	next := 0
	for i, row := range rows {
		if row.Change == "" {
			continue
		}
		start, end := max(next, i-contextRows), min(i+contextRows+1, len(rows))
		if start > next && len(kept) > 0 {
			kept = append(kept, Row{Op: "..."})
		}
		kept, next = append(kept, rows[start:end]...), end
	}
	if len(kept) == 0 {
		return []Row{{Note: "no change"}}
	}
	return kept
}
