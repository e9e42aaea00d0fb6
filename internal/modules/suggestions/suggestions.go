// Package suggestions implements the _suggestions module.
package suggestions

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/spelling"
)

// The "Did you mean" hints of tracebacks.
//
//py:module _suggestions

// suggest returns the candidate that item is most likely a misspelling of, or None.
//
//py:function _suggestions._generate_suggestions(candidates, item, /)
func suggest(candidates object.Value, item string) (*object.Str, error) {
	if !candidates.Is(object.ListType) {
		return nil, object.TypeError.Errorf("candidates must be a list")
	}
	var names []string
	for _, candidate := range object.Cast[object.List](candidates).ToTuple().Items() {
		name, ok := candidate.AsStr()
		if !ok {
			return nil, object.TypeError.Errorf("all elements in 'candidates' must be strings")
		}
		names = append(names, name.Text())
	}
	if closest, ok := spelling.Closest(item, names); ok {
		return object.NewStr(closest), nil
	}
	return nil, nil
}
