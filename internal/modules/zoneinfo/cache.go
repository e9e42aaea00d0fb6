package zoneinfo

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// Equal keys must give the same instance for as long as anything uses it, because datetimes
// compare by wall time only when their zones are identical. A subclass has a cache of its own.
type cache struct {
	object.Lock
	instances object.Value // a WeakValueDictionary
	recent    []*zoneInfo  // the latest first; keeps a few alive between uses
}

const recentZones = 8

var (
	caches        = object.NewState[cache]()
	nameWeakCache = object.Intern("_weak_cache")
)

func newWeakCache(t *object.Thread) (object.Value, error) {
	return t.CallImported("weakref", "WeakValueDictionary")
}

func weakCacheOf(t *object.Thread, cls *object.Type) (object.Value, error) {
	if cls != zoneType {
		return t.GetAttr(cls.Value(), nameWeakCache)
	}
	c := caches.Of(t)
	if !c.instances.IsNull() {
		return c.instances, nil
	}
	made, err := newWeakCache(t)
	t.Lock(&c.Lock)
	defer t.Unlock()
	if err == nil && c.instances.IsNull() {
		c.instances = made
	}
	return c.instances, err
}

//py:classmethod ZoneInfo.__init_subclass__(*args, **kwargs)
func initSubclass(t *object.Thread, cls *object.Type, _ []object.Value, _ *object.Tuple) error {
	instances, err := newWeakCache(t)
	if err != nil {
		return err
	}
	return t.SetAttr(cls.Value(), nameWeakCache, instances)
}

// takeRecent removes and returns the recent zone that has a key, or nil.
func (c *cache) takeRecent(key object.Value) *zoneInfo {
	wanted, _ := key.AsStr()
	for i, z := range c.recent {
		if known, ok := z.key.AsStr(); ok && wanted != nil && known.Equal(wanted) {
			c.recent = slices.Delete(c.recent, i, i+1)
			return z
		}
	}
	return nil
}

//py:slot ZoneInfo.__new__(key)
func find(t *object.Thread, cls *object.Type, key object.Value) (z *zoneInfo, err error) {
	if cls != zoneType {
		return findLive(t, cls, key)
	}
	c := caches.Of(t)
	t.Lock(&c.Lock)
	defer t.Unlock()
	if z = c.takeRecent(key); z == nil {
		if z, err = findLive(t, cls, key); err != nil {
			return nil, err
		}
		c.takeRecent(key) // another thread may have added it meanwhile
	}
	c.recent = slices.Insert(c.recent[:min(len(c.recent), recentZones-1)], 0, z)
	return z, nil
}

func findLive(t *object.Thread, cls *object.Type, key object.Value) (*zoneInfo, error) {
	instances, err := weakCacheOf(t, cls)
	if err != nil {
		return nil, err
	}
	found, err := t.CallMethod(instances, object.Intern("get"), key, object.None)
	if err == nil && found.IsNone() {
		var z *zoneInfo
		if z, err = load(t, cls, key); err == nil {
			z.cached = true
			found, err = t.CallMethod(instances, object.Intern("setdefault"), key, z.Value())
		}
	}
	if err != nil {
		return nil, err
	}
	if z, ok := object.As[zoneInfo](found, cls); ok {
		return z, nil
	}
	return nil, t.Errorf(object.RuntimeError, "Unexpected instance of %s in %s weak cache for key %s", found.TypeName(), cls.ShortName(), key)
}

// clearCache forgets the cached instances, or only those with the given keys.
//
//py:classmethod ZoneInfo.clear_cache(*, only_keys=None)
func clearCache(t *object.Thread, cls *object.Type, keys object.Value) error {
	instances, err := weakCacheOf(t, cls)
	if err != nil {
		return err
	}
	c := caches.Of(t)
	if cls != zoneType {
		c = new(cache) // a subclass keeps no recent zones
	}
	t.Lock(&c.Lock)
	defer t.Unlock()
	if keys.IsAbsent() {
		c.recent = nil
		_, err := t.CallMethod(instances, object.Intern("clear"))
		return err
	}
	return t.ForEach(keys, func(key object.Value) error {
		c.takeRecent(key)
		_, err := t.CallMethod(instances, object.Intern("pop"), key, object.None)
		return err
	})
}
