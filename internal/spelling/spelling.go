// Package spelling picks the name for a "Did you mean" hint.
//
// Names are compared byte by byte. Inserting, deleting or replacing a byte costs 2,
// and changing only its case costs 1.
package spelling

const (
	editCost = 2
	caseCost = 1

	// Beyond these limits a hint is not worth its time.
	maxCandidates = 750
	maxLength     = 40
)

// Closest returns the first of the candidates nearest to a misspelt name. It fails
// unless about two thirds of the two names' bytes are right.
func Closest(name string, candidates []string) (closest string, ok bool) {
	if len(candidates) >= maxCandidates {
		return "", false
	}
	least := 0
	for _, candidate := range candidates {
		cost, comparable := distance(name, candidate)
		tolerance := (len(name) + len(candidate) + 3) * editCost / 6
		if comparable && cost > 0 && cost <= tolerance && (!ok || cost < least) {
			closest, least, ok = candidate, cost, true
		}
	}
	return closest, ok
}

// distance is the cost of the cheapest edit, unless the parts that differ are too long.
func distance(a, b string) (cost int, ok bool) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if a == "" || b == "" {
		return (len(a) + len(b)) * editCost, true
	}
	if max(len(a), len(b)) > maxLength {
		return 0, false
	}
	// After i rounds, costs[j] is the cost of turning a[:i] into b[:j].
	var costs [maxLength + 1]int
	for j := range len(b) + 1 {
		costs[j] = j * editCost
	}
	for i := range len(a) {
		previous := costs
		costs[0] += editCost
		for j := range len(b) {
			costs[j+1] = min(previous[j]+replacementCost(a[i], b[j]), previous[j+1]+editCost, costs[j]+editCost)
		}
	}
	return costs[len(b)], true
}

func replacementCost(a, b byte) int {
	const caseBit = 'a' - 'A'
	switch lower := a | caseBit; {
	case a == b:
		return 0
	case lower == b|caseBit && 'a' <= lower && lower <= 'z':
		return caseCost
	}
	return editCost
}
