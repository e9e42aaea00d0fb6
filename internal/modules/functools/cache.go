package functools

import "github.com/krait/krait/internal/object"

// A cache remembers a function's results. If it is unbounded, its dict holds
// them directly. Otherwise it holds entries, which also form a ring in order of
// use. Hashing, comparing and calling can all re-enter the cache, so an entry
// may be in the dict without being in the ring.
type cache struct {
	object.Object
	object.Lock
	function, infoType object.Value
	results            *object.Dict
	ring               *entry // the sentinel: next is the least recently used
	capacity           int    // negative if unbounded
	hits, misses       int
	typed              bool
}

type entry struct {
	object.Object
	previous, next *entry // nil outside the ring
	key, result    object.Value
	hash           int
}

var (
	// A function that remembers its results. Use functools.lru_cache to make one.
	cacheType = object.Define[cache]("functools._lru_cache_wrapper", nil, object.HasDict|object.Weakrefs|object.BindsLikeFunction)
	entryType = object.Define[entry]("functools._lru_list_elem", nil, 0)

	// keywordMark separates positional from keyword arguments in a key.
	keywordMark = object.New[object.Object](object.ObjectType).Value()

	nameQualName = object.Intern("__qualname__")
)

func (e *entry) unlink() {
	e.previous.next, e.next.previous = e.next, e.previous
	e.previous, e.next = nil, nil
}

func (c *cache) linkAsNewest(e *entry) {
	e.previous, e.next = c.ring.previous, c.ring
	e.previous.next, c.ring.previous = e, e
}

//py:slot _lru_cache_wrapper.__new__(user_function, maxsize, typed, cache_info_type)
func newCache(t *object.Thread, cls *object.Type, function, maxSize object.Value, typed bool, infoType object.Value) (*cache, error) {
	if !function.IsCallable() {
		return nil, object.TypeError.Errorf("the first argument must be callable")
	}
	c := object.New[cache](cls)
	c.function, c.infoType, c.typed, c.results, c.capacity = function, infoType, typed, object.NewDict(), -1
	c.ring = object.New[entry](entryType)
	c.ring.previous, c.ring.next = c.ring, c.ring
	if maxSize.IsNone() {
		return c, nil
	}
	if !maxSize.HasIndex() {
		return nil, object.TypeError.Errorf("maxsize should be integer or None")
	}
	capacity, err := t.IndexOr(maxSize, object.OverflowError)
	c.capacity = max(capacity, 0)
	return c, err
}

func (c *cache) keyFor(args []object.Value, kw *object.Tuple) object.Value {
	if kw == nil && !c.typed {
		if len(args) == 1 && (args[0].IsExactInt() || args[0].Is(object.StrType)) {
			return args[0]
		}
		return object.NewTuple(args...).Value()
	}
	positional := len(args) - kw.Len()
	parts := append(make([]object.Value, 0, 16), args[:positional]...)
	if kw != nil {
		parts = append(parts, keywordMark)
	}
	for i, name := range kw.Items() {
		parts = append(parts, name, args[positional+i])
	}
	for i := 0; c.typed && i < len(args); i++ {
		parts = append(parts, args[i].Type().Value())
	}
	return object.NewTuple(parts...).Value()
}

//py:slot _lru_cache_wrapper.__call__(*args, **kwargs)
func (c *cache) call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if c.capacity == 0 {
		c.misses++
		return t.CallStacked(c.function, args, kw)
	}
	if kw == nil && !c.typed && 1 < len(args) && len(args) <= object.MaxPeekedItems { // a hit needs no tuple
		if found := object.PeekTuple(c.results.Value(), args); !found.IsNull() && found != object.Unsure {
			c.hits++
			return c.use(found), nil
		}
	}
	key := c.keyFor(args, kw)
	hash, err := t.Hash(key)
	if err != nil {
		return object.Null, err
	}
	found, err := c.results.GetHashed(t, key, hash)
	if err != nil {
		return object.Null, err
	}
	if !found.IsNull() {
		c.hits++
		return c.use(found), nil
	}
	c.misses++
	result, err := t.CallStacked(c.function, args, kw)
	switch {
	case err != nil:
		return object.Null, err
	case c.capacity < 0:
		return result, c.results.SetHashed(t, key, hash, result)
	}
	return result, c.remember(t, key, hash, result)
}

// use returns the result behind a value of the dict, and marks it as the most recently used.
func (c *cache) use(found object.Value) object.Value {
	if c.capacity < 0 {
		return found
	}
	e := object.Cast[entry](found)
	if e.next != nil && e.next != c.ring {
		e.unlink()
		c.linkAsNewest(e)
	}
	return e.result
}

func (c *cache) remember(t *object.Thread, key object.Value, hash int, result object.Value) error {
	// The call may have stored this very key, by recursion or on another thread.
	if found, err := c.results.GetHashed(t, key, hash); err != nil || !found.IsNull() {
		return err
	}
	var e *entry
	if oldest := c.ring.next; c.results.Len() >= c.capacity && oldest != c.ring {
		oldest.unlink()
		if deleted, err := c.results.DeleteHashed(t, oldest.key, oldest.hash); err != nil {
			c.linkAsNewest(oldest)
			return err
		} else if deleted == oldest.Value() {
			e = oldest
		}
	}
	if e == nil {
		e = object.New[entry](entryType)
	}
	e.key, e.hash, e.result = key, hash, result
	err := c.results.SetHashed(t, key, hash, e.Value())
	if err == nil {
		c.linkAsNewest(e)
	}
	return err
}

// info returns the numbers of hits and misses, the capacity and the size.
//
//py:method _lru_cache_wrapper.cache_info()
func (c *cache) info(t *object.Thread) (object.Value, error) {
	capacity := object.None
	if c.capacity >= 0 {
		capacity = object.Int(c.capacity)
	}
	return t.Call(c.infoType, object.Int(c.hits), object.Int(c.misses), capacity, object.Int(c.results.Len()))
}

// forget empties the cache and resets its statistics.
//
//py:method _lru_cache_wrapper.cache_clear()
func (c *cache) forget(t *object.Thread) {
	for c.ring.next != c.ring {
		c.ring.next.unlink()
	}
	c.hits, c.misses = 0, 0
	c.results.Clear(t)
}

// reduceCache makes pickle refer to the function by name.
//
//py:method _lru_cache_wrapper.__reduce__()
func reduceCache(t *object.Thread, self object.Value) (object.Value, error) {
	return t.GetAttr(self, nameQualName)
}

// copyCache returns the function itself.
//
//py:method _lru_cache_wrapper.__copy__()
func copyCache(self object.Value) object.Value { return self }

// deepCopyCache returns the function itself.
//
//py:method _lru_cache_wrapper.__deepcopy__(memo, /)
func deepCopyCache(self, _ object.Value) object.Value { return self }
