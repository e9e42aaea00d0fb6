package lzma

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/xz"
)

const (
	defaultPreset = 6
	extremePreset = 1 << 31
)

func unsigned(t *object.Thread, v object.Value, most uint64) (uint64, error) {
	v, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	n, ok := v.AsUint64()
	if !ok && v.Big().Sign() < 0 {
		return 0, object.ValueError.Errorf("Cannot convert negative int")
	} else if !ok || n > most {
		return 0, t.Errorf(object.OverflowError, "%s is out of range for an option", v)
	}
	return n, nil
}

func presetFilter(t *object.Thread, id uint64, preset object.Value) (xz.Filter, error) {
	if preset.IsAbsent() {
		return xz.Preset(id, defaultPreset), nil
	}
	level, err := unsigned(t, preset, math.MaxUint32)
	if err != nil {
		return xz.Filter{}, err
	} else if level&^extremePreset > 9 {
		return xz.Filter{}, errorType.Errorf("Invalid compression preset: %d", level)
	}
	return xz.Preset(id, uint32(level&^extremePreset)), nil
}

type option struct {
	name  string
	value *uint32 // nil for one that only tunes the search for matches, and has no effect
}

func optionsOf(f *xz.Filter) (kind string, options []option) {
	switch {
	case f.IsLZMA():
		return "LZMA", []option{
			{"lc", &f.LiteralContextBits}, {"lp", &f.LiteralPositionBits}, {"pb", &f.PositionBits}, {"dict_size", &f.DictSize},
			{name: "preset"}, {name: "mode"}, {name: "nice_len"}, {name: "mf"}, {name: "depth"},
		}
	case f.ID == xz.Delta:
		return "delta", []option{{"dist", &f.Distance}}
	}
	return "BCJ", []option{{"start_offset", &f.StartOffset}}
}

func parseFilter(t *object.Thread, spec object.Value) (f xz.Filter, err error) {
	if !spec.IsMapping() {
		return f, object.TypeError.Errorf("Filter specifier must be a dict or dict-like object")
	}
	id, err := t.LookupItem(spec, object.StrValue("id"))
	if err != nil {
		return f, err
	} else if id.IsNull() {
		return f, object.ValueError.Errorf("Filter specifier must have an \"id\" entry")
	}
	if f.ID, err = unsigned(t, id, math.MaxUint64); err != nil {
		return f, err
	}
	switch {
	case f.IsLZMA():
		preset, err := t.LookupItem(spec, object.StrValue("preset"))
		if err == nil {
			f, err = presetFilter(t, f.ID, preset)
		}
		if err != nil {
			return f, err
		}
	case f.ID < xz.Delta || f.ID > xz.ARM64:
		return f, object.ValueError.Errorf("Invalid filter ID: %d", f.ID)
	case f.ID == xz.Delta:
		f.Distance = 1
	}
	return f, setOptions(t, &f, spec)
}

func setOptions(t *object.Thread, f *xz.Filter, spec object.Value) error {
	kind, options := optionsOf(f)
	known := 1
	for _, o := range options {
		v, err := t.LookupItem(spec, object.StrValue(o.name))
		if err != nil {
			return err
		} else if v.IsNull() {
			continue
		}
		if n, err := unsigned(t, v, math.MaxUint32); err == nil {
			if known++; o.value != nil {
				*o.value = uint32(n)
			}
		}
	}
	given, err := t.Len(spec)
	if err == nil && given != known {
		err = object.ValueError.Errorf("Invalid filter specifier for %s filter", kind)
	}
	return err
}

func parseChain(t *object.Thread, specs object.Value) ([]xz.Filter, error) {
	if !specs.IsSequence() {
		return nil, object.TypeError.Errorf("%s is not a sequence", specs.TypeName())
	}
	var chain []xz.Filter
	err := t.ForEach(specs, func(spec object.Value) error {
		f, err := parseFilter(t, spec)
		if chain = append(chain, f); len(chain) > xz.MaxFilters {
			return object.ValueError.Errorf("Too many filters - liblzma supports a maximum of %d", xz.MaxFilters)
		}
		return err
	})
	return chain, err
}

// encodeProperties returns a filter's options as files store them.
//
//py:function _lzma._encode_filter_properties(filter, /)
func encodeProperties(t *object.Thread, spec object.Value) ([]byte, error) {
	f, err := parseFilter(t, spec)
	if err != nil {
		return nil, err
	}
	properties, err := f.Properties()
	return properties, describe(err)
}

// decodeProperties returns the filter with the given stored options.
//
//py:function _lzma._decode_filter_properties(filter_id, encoded_props, /)
func decodeProperties(t *object.Thread, id int, properties []byte) (*object.Dict, error) {
	f, err := xz.ParseFilter(uint64(id), properties)
	if err != nil {
		return nil, describe(err)
	}
	spec := object.NewDict()
	spec.SetText(t, "id", object.Int(id))
	_, options := optionsOf(&f)
	for _, o := range options {
		if o.value != nil && len(properties) > 0 && (id != xz.LZMA2 || o.value == &f.DictSize) {
			spec.SetText(t, o.name, object.Int(int(*o.value)))
		}
	}
	return spec, nil
}
