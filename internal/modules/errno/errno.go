// Package errno is the errno module: the numbers of the system's errors.
package errno

import (
	"slices"

	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// The numbers of the system's errors. errorcode maps each number to its name.
//
//py:module errno
func setup(t *object.Thread, m *object.Module) error {
	constants := slices.Concat(everywhere[:], particular[:])
	oscall.AddConstants(t, m, constants)
	names := object.NewDict()
	for _, c := range constants {
		// Of two names for one number, these are the ones that CPython does not show.
		if c.Name != "EWOULDBLOCK" && c.Name != "EOPNOTSUPP" && c.Name != "EDEADLK" {
			if err := names.Set(t, object.Int(c.Value), object.StrValue(c.Name)); err != nil {
				return err
			}
		}
	}
	m.Set(t, "errorcode", names.Value())
	return nil
}
