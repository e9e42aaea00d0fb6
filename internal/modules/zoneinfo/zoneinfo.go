// Package zoneinfo is the module _zoneinfo. The library's zoneinfo package finds and reads the
// files, and package zone answers the questions.
package zoneinfo

import (
	"errors"

	"github.com/krait/krait/internal/modules/datetime"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/zone"
)

// A time zone from the IANA database, named by a key such as "Asia/Seoul".
var zoneType = object.Define[zoneInfo]("zoneinfo.ZoneInfo", datetime.TZInfoType, object.Subclassable|object.Weakrefs)

type zoneInfo struct {
	object.Object
	rules    *zone.Zone
	kinds    []kind // parallel to rules.Kinds
	key      object.Value
	fileRepr object.Value // Null unless it came from from_file
	cached   bool
}

// A kind holds what utcoffset, dst and tzname return for one kind of local time.
type kind struct{ offset, saving, name object.Value }

//py:field ZoneInfo.key key

// The native form of zoneinfo.ZoneInfo.
//
//py:module _zoneinfo
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, zoneType)
	_, err := t.Import("_datetime") // a program that blocks it needs the library's ZoneInfo too
	return err
}

func read(t *object.Thread, cls *object.Type, file, key object.Value) (*zoneInfo, error) {
	data, err := t.CallImported("zoneinfo._common", "load_data", file)
	var parts [6]object.Value
	if err == nil {
		err = t.Unpack(data, parts[:])
	}
	var columns [5][]object.Value // of the changes: kind and time; of the kinds: offset, is DST and name
	for i := 0; i < len(columns) && err == nil; i++ {
		columns[i], err = t.Items(parts[i])
	}
	if err != nil {
		return nil, err
	}
	number := func(v object.Value) int {
		n, _ := v.AsInt()
		return n
	}
	indices, times := make([]int, len(columns[0])), make([]int64, len(columns[1]))
	for i := range min(len(indices), len(times)) {
		indices[i], times[i] = number(columns[0][i]), int64(number(columns[1][i]))
	}
	kinds := make([]zone.Kind, min(len(columns[2]), len(columns[3]), len(columns[4])))
	for i := range kinds {
		kinds[i] = zone.Kind{Offset: int64(number(columns[2][i])), IsDST: number(columns[3][i]) != 0}
		if name, ok := columns[4][i].AsStr(); ok {
			kinds[i].Name = name.Text()
		}
	}
	footer := ""
	if written, ok := parts[5].AsBytes(); ok {
		footer = written.Text()
	}
	rules, err := zone.New(kinds, times, indices, footer)
	if errors.Is(err, zone.ErrFooter) {
		return nil, object.ValueError.Errorf("Invalid TZ string: %s", text.QuoteBytes(footer))
	} else if err != nil {
		return nil, object.ValueError.Errorf("Invalid TZif file: %v", err)
	}
	z := object.New[zoneInfo](cls)
	z.rules, z.key = rules, key
	for _, k := range rules.Kinds {
		z.kinds = append(z.kinds, kind{datetime.NewOffset(k.Offset), datetime.NewOffset(k.Saving), object.StrValue(k.Name)})
	}
	return z, nil
}

// fromFile reads a zone from a binary file in the TZif format.
//
//py:classmethod ZoneInfo.from_file(file_obj, /, key=None)
func fromFile(t *object.Thread, cls *object.Type, file, key object.Value) (*zoneInfo, error) {
	z, err := read(t, cls, file, key.OrNone())
	if err != nil {
		return nil, err
	}
	shown, err := t.Repr(file)
	z.fileRepr = object.ValueOrNone(shown)
	return z, err
}

// load makes a new instance for a key, without using the cache.
//
//py:classmethod ZoneInfo.no_cache(key)
func load(t *object.Thread, cls *object.Type, key object.Value) (*zoneInfo, error) {
	file, err := t.CallImported("zoneinfo._tzpath", "find_tzfile", key)
	if err == nil && file.IsNone() {
		file, err = t.CallImported("zoneinfo._common", "load_tzdata", key)
	} else if err == nil {
		file, err = t.CallImported("io", "open", file, object.StrValue("rb"))
	}
	if err != nil {
		return nil, err
	}
	z, err := read(t, cls, file, key)
	if _, closing := t.CallMethod(file, object.Intern("close")); err == nil {
		err = closing
	}
	return z, err
}

// kindAt is the kind in force at a datetime. For None it is the only kind of a fixed zone, and
// otherwise all None.
func (z *zoneInfo) kindAt(v object.Value) (kind, error) {
	if moment, ok := datetime.MomentOf(v); ok {
		return z.kinds[z.rules.AtWall(moment.Seconds, moment.Year, moment.Fold)], nil
	}
	if !v.IsNone() {
		return kind{}, object.TypeError.Errorf("argument must be a datetime instance or None, not %s", v.TypeName())
	}
	if i := z.rules.Fixed(); i >= 0 {
		return z.kinds[i], nil
	}
	return kind{object.None, object.None, object.None}, nil
}

// utcOffset returns how far the local time at dt is ahead of UTC.
//
//py:method ZoneInfo.utcoffset(dt, /)
func (z *zoneInfo) utcOffset(dt object.Value) (object.Value, error) {
	k, err := z.kindAt(dt)
	return k.offset, err
}

// saving returns how much of the offset at dt is daylight saving.
//
//py:method ZoneInfo.dst(dt, /)
func (z *zoneInfo) saving(dt object.Value) (object.Value, error) {
	k, err := z.kindAt(dt)
	return k.saving, err
}

// name returns the abbreviation for the local time at dt.
//
//py:method ZoneInfo.tzname(dt, /)
func (z *zoneInfo) name(dt object.Value) (object.Value, error) {
	k, err := z.kindAt(dt)
	return k.name, err
}

// fromUTC takes a datetime in this zone whose fields are in UTC, and returns the local time.
//
//py:method ZoneInfo.fromutc(dt, /)
func (z *zoneInfo) fromUTC(t *object.Thread, dt object.Value) (object.Value, error) {
	moment, ok := datetime.MomentOf(dt)
	if !ok {
		return object.Null, object.TypeError.Errorf("fromutc: argument must be a datetime")
	}
	if moment.Zone != z.Value() {
		return object.Null, object.ValueError.Errorf("fromutc: dt.tzinfo is not self")
	}
	i, fold := z.rules.AtUTC(moment.Seconds, moment.Year)
	local, err := t.Binary(object.Add, dt, z.kinds[i].offset)
	if err != nil || !fold {
		return local, err
	}
	replace, err := t.GetAttr(local, object.Intern("replace"))
	if err != nil {
		return object.Null, err
	}
	return t.CallKw(replace, []object.Value{object.Int(1)}, object.NewTuple(object.Intern("fold").Value()))
}

//py:slot ZoneInfo.__repr__
func (z *zoneInfo) repr(t *object.Thread) (string, error) {
	if file, ok := z.fileRepr.OrNone().AsStr(); ok && z.key.IsNone() {
		return t.Sprintf("%s.from_file(%s)", z.Value().TypeName(), file)
	}
	return t.Sprintf("%s(key=%s)", z.Value().TypeName(), z.key)
}

//py:slot ZoneInfo.__str__
func (z *zoneInfo) str(t *object.Thread) (*object.Str, error) {
	if z.key.IsNone() {
		return t.Repr(z.Value())
	}
	return t.Str(z.key)
}

//py:method ZoneInfo.__reduce__()
func (z *zoneInfo) reduce(t *object.Thread) (*object.Tuple, error) {
	if !z.fileRepr.IsNull() {
		class, err := t.ImportAttr("pickle", "PicklingError")
		if err != nil {
			return nil, err
		}
		return nil, t.Raise(class, object.StrValue("Cannot pickle a ZoneInfo file from a file stream."))
	}
	rebuild, err := t.GetAttr(z.Value(), object.Intern("_unpickle"))
	return object.NewPair(rebuild, object.NewPair(z.key, object.Bool(z.cached)).Value()), err
}

//py:classmethod ZoneInfo._unpickle(key, from_cache, /)
func unpickle(t *object.Thread, cls *object.Type, key object.Value, cached bool) (object.Value, error) {
	if cached {
		return t.Call(cls.Value(), key)
	}
	z, err := load(t, cls, key)
	return object.ValueOrNone(z), err
}
