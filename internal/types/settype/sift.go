package settype

import "github.com/krait/krait/internal/object"

// The loops over many items that the algebra is made of.

// sift keeps the items of a batch for which the answer to `item in container` is the wanted one, and polls.
// The container is a set or a dict.
func sift(t *object.Thread, batch []object.HashedKey, container object.Value, wanted bool) (kept []object.HashedKey, err error) {
	if s, ok := container.AsSet(); ok {
		kept, err = s.Sift(t, batch, wanted)
	} else {
		kept, err = object.Cast[object.Dict](container).Sift(t, batch, wanted)
	}
	if err == nil {
		err = t.Poll()
	}
	return kept, err
}

// everyItem reports whether the answer to `item in s` is the wanted one for each item of an iterable.
func everyItem(t *object.Thread, iterable object.Value, s *object.Set, wanted bool) (bool, error) {
	var items object.KeyReader
	items.Open(t, iterable, object.AsSetElement)
	for batch := items.Read(t); len(batch) > 0; batch = items.Read(t) {
		if others, err := sift(t, batch, s.Value(), !wanted); len(others) > 0 || err != nil {
			return false, err
		}
	}
	return true, items.Err
}

// Select returns a set, of class cls, of the items of an iterable for which the answer to `item in container` is the
// wanted one. The container is a set or a dict. It stops once it has the most that there can be.
func Select(t *object.Thread, cls *object.Type, iterable, container object.Value, wanted bool, most int) (*object.Set, error) {
	result := object.New[object.Set](cls)
	var items object.KeyReader
	items.Open(t, iterable, object.AsSetElement)
	for batch := items.Read(t); len(batch) > 0; batch = items.Read(t) {
		kept, err := sift(t, batch, container, wanted)
		if err == nil && len(kept) > 0 {
			if err = result.AddKeys(t, kept, 0); result.Len() >= most {
				return result, err
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return result, items.Err
}

// forEach calls change with each item of an iterable.
func forEach(t *object.Thread, iterable object.Value, change func(item object.HashedKey) error) error {
	var items object.KeyReader
	items.Open(t, iterable, object.AsSetElement)
	for batch := items.Read(t); len(batch) > 0; batch = items.Read(t) {
		for _, item := range batch {
			if err := change(item); err != nil {
				return err
			}
		}
	}
	return items.Err
}
