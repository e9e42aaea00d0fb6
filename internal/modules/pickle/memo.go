package pickle

import (
	"maps"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

// A memoProxy shows the memo of a pickler or an unpickler, whichever is its owner.
type memoProxy struct {
	object.Object
	owner object.Value
}

var (
	picklerMemoType   = object.Define[memoProxy]("_pickle.PicklerMemoProxy", nil, 0)
	unpicklerMemoType = object.Define[memoProxy]("_pickle.UnpicklerMemoProxy", nil, 0)
)

func newMemoProxy(cls *object.Type, owner object.Value) *memoProxy {
	proxy := object.New[memoProxy](cls)
	proxy.owner = owner
	return proxy
}

//py:getter Pickler.memo
func (p *pickler) memoProxy() *memoProxy { return newMemoProxy(picklerMemoType, p.Value()) }

//py:getter Unpickler.memo
func (u *unpickler) memoProxy() *memoProxy { return newMemoProxy(unpicklerMemoType, u.Value()) }

// clearMemo forgets the objects that have been written, so that the next pickle stands alone.
//
//py:method Pickler.clear_memo()
func (p *pickler) clearMemo(t *object.Thread) { p.memo.Clear(t) }

//py:method PicklerMemoProxy.clear()
//py:method UnpicklerMemoProxy.clear()
func (proxy *memoProxy) clear(t *object.Thread) error {
	return t.GenericSetAttr(proxy.owner, object.Intern("memo"), object.NewDict().Value())
}

// copy returns the memo as the pickle module's own classes keep it.
//
//py:method PicklerMemoProxy.copy()
//py:method UnpicklerMemoProxy.copy()
func (proxy *memoProxy) copy(t *object.Thread) (*object.Dict, error) {
	var pairs []object.Value
	if p, ok := object.As[pickler](proxy.owner, picklerType); ok {
		t.Lock(&p.Lock)
		for v, index := range p.memo.All {
			pairs = append(pairs, object.Uint64(v.Bits()), object.NewPair(object.Int(index), v).Value())
		}
	} else {
		u := object.Cast[unpickler](proxy.owner)
		t.Lock(&u.Lock)
		for index, v := range u.memo.all() {
			pairs = append(pairs, object.Int(index), v)
		}
	}
	t.Unlock()
	d := object.NewDict()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if err := d.Set(t, pairs[0], pairs[1]); err != nil {
			return nil, err
		}
	}
	return d, nil
}

//py:method PicklerMemoProxy.__reduce__()
//py:method UnpicklerMemoProxy.__reduce__()
func (proxy *memoProxy) reduce(t *object.Thread) (*object.Tuple, error) {
	d, err := proxy.copy(t)
	return object.NewPair(object.DictType.Value(), object.NewTuple(object.ValueOrNone(d)).Value()), err
}

// assignedMemo returns what is assigned to a memo attribute as a dict.
func assignedMemo(t *object.Thread, v object.Value, proxyType *object.Type, expected string) (*object.Dict, error) {
	switch {
	case v.IsNull():
		return nil, object.TypeError.Errorf("attribute deletion is not supported")
	case v.Is(proxyType):
		return object.Cast[memoProxy](v).copy(t)
	case v.Kind() != object.KindDict:
		return nil, object.TypeError.Errorf("'memo' attribute must be %s object or dict, not %s", expected, v.TypeName())
	}
	return object.Cast[object.Dict](v), nil
}

//py:setter Pickler.memo deletable
func (p *pickler) setMemo(t *object.Thread, v object.Value) error {
	d, err := assignedMemo(t, v, picklerMemoType, "a PicklerMemoProxy")
	if err != nil {
		return err
	}
	var memo collection.Identities
	for _, entry := range d.All {
		pair, ok := entry.AsTuple()
		if !ok || pair.Len() != 2 {
			return object.TypeError.Errorf("'memo' values must be 2-item tuples")
		}
		index, err := t.ToInt(pair.At(0))
		if err != nil {
			return err
		}
		memo.Put(t, pair.At(1), index)
	}
	p.memo = memo
	return nil
}

//py:setter Unpickler.memo deletable
func (u *unpickler) setMemo(t *object.Thread, v object.Value) error {
	d, err := assignedMemo(t, v, unpicklerMemoType, "an UnpicklerMemoProxy")
	if err != nil {
		return err
	}
	var memo loadedMemo
	for key, item := range d.All {
		index, ok := key.AsInt()
		if !ok {
			return object.TypeError.Errorf("memo key must be integers")
		} else if index < 0 {
			return object.ValueError.Errorf("memo key must be positive integers.")
		}
		memo.put(index, item)
	}
	u.memo = memo
	return nil
}

// A loadedMemo numbers objects. Picklers count from zero, but a pickle may use any index.
type loadedMemo struct {
	dense  []object.Value
	sparse map[int]object.Value
}

func (m *loadedMemo) size() int { return len(m.dense) + len(m.sparse) }

func (m *loadedMemo) get(index int) object.Value {
	if uint(index) < uint(len(m.dense)) {
		return m.dense[index]
	}
	return m.sparse[index]
}

func (m *loadedMemo) put(index int, v object.Value) {
	switch {
	case index < len(m.dense):
		m.dense[index] = v
	case index == len(m.dense) && m.sparse == nil:
		m.dense = append(m.dense, v)
	case m.sparse == nil:
		m.sparse = map[int]object.Value{index: v}
	default:
		m.sparse[index] = v
	}
}

func (m *loadedMemo) all() map[int]object.Value {
	all := maps.Collect(slices.All(m.dense))
	maps.Copy(all, m.sparse)
	return all
}
