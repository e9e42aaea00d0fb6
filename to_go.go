package krait

import (
	"cmp"
	"context"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/krait/krait/internal/modules/datetime"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

var (
	valueType     = reflect.TypeFor[Value]()
	timeType      = reflect.TypeFor[time.Time]()
	durationType  = reflect.TypeFor[time.Duration]()
	bigIntType    = reflect.TypeFor[big.Int]()
	errorType     = reflect.TypeFor[error]()
	exceptionType = reflect.TypeFor[*Exception]()
	contextType   = reflect.TypeFor[context.Context]()
)

// A toGo is one conversion of Python values to Go's.
type toGo struct {
	t        *object.Thread
	scope    *scope // of the Values that it makes
	patience time.Duration
	bytes    int // of the copy, which for an object that is reached many ways can be far more than the original
}

// scalarFrom converts the commonest types, which needs no thread.
func scalarFrom[T any](v object.Value) (result T, ok bool) {
	switch p := any(&result).(type) {
	case *int:
		*p, ok = v.SmallInt(), v.IsSmallInt()
	case *int64:
		*p, ok = int64(v.SmallInt()), v.IsSmallInt()
	case *float64:
		*p, ok = v.SmallFloat(), v.IsSmallFloat()
	case *bool:
		*p, ok = v.IsTrue(), v.IsBool()
	case *string:
		if s, isStr := v.OrNone().AsStr(); isStr && s.IsASCII() {
			*p, ok = s.Text(), true
		}
	}
	return result, ok
}

func (i *toGo) wrap(v object.Value) Value { return Value{i.scope, v, i.patience} }

// spend accounts for memory that the copy takes.
func (i *toGo) spend(bytes int) error {
	const expansion = 4 // an interface and its box can be this many times the size of what they hold
	if i.bytes += bytes; i.t.Interp.Limits.Memory > 0 && i.bytes/expansion > i.t.Interp.Limits.Memory {
		i.t.Leash().Stop(i.t.Interp, ErrMemory)
	}
	return cmp.Or(i.t.Poll(), i.t.Reserve(bytes))
}

func mismatch(v object.Value, target reflect.Value) error {
	return object.TypeError.Errorf("cannot convert '%s' object to Go's %s", v.TypeName(), target.Type())
}

// into stores v in target, which is zero.
func (i *toGo) into(target reflect.Value, v object.Value) error {
	if known, err := i.known(target, v); known {
		return err
	}
	switch target.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Slice, reflect.Map:
		if v.IsNone() {
			return nil
		}
	case reflect.Array, reflect.Struct:
	default:
		return i.scalar(target, v)
	}
	if err := i.t.Enter(" while converting to Go"); err != nil {
		return err
	}
	defer i.t.Leave()
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return i.into(target.Elem(), v)
	case reflect.Interface:
		return i.dynamic(target, v)
	case reflect.Func:
		return i.function(target, v)
	case reflect.Map:
		return i.mapping(target, v)
	case reflect.Struct:
		return i.structure(target, v)
	}
	return i.sequence(target, v)
}

// known converts to the types that are not treated by their kind.
func (i *toGo) known(target reflect.Value, v object.Value) (known bool, err error) {
	var result any
	ok := true
	switch target.Type() {
	case valueType:
		result = i.wrap(v)
	case timeType:
		result, ok, err = datetime.ToTime(i.t, v)
	case durationType:
		result, ok, err = datetime.ToDuration(v)
	case bigIntType:
		if ok = v.IsInt(); ok {
			result, err = *new(big.Int).Set(v.Big()), i.spend(v.Big().BitLen()/8)
		}
	case errorType, exceptionType:
		if v.IsNone() {
			return true, nil
		}
		var exc *object.Exception
		if exc, ok = v.AsException(); ok {
			result = i.scope.py.failure(i.t, exc)
		}
	default:
		return false, nil
	}
	if !ok {
		return true, mismatch(v, target)
	} else if err == nil {
		target.Set(reflect.ValueOf(result))
	}
	return true, err
}

func (i *toGo) scalar(target reflect.Value, v object.Value) error {
	switch {
	case target.Kind() == reflect.Bool && v.IsBool():
		target.SetBool(v.IsTrue())
	case target.Kind() == reflect.String && v.Kind() == object.KindStr:
		text, err := transcode.EncodeFS(i.t, object.Cast[object.Str](v))
		if err != nil {
			return err
		}
		if target.SetString(text); !object.Cast[object.Str](v).IsASCII() {
			return i.spend(len(text))
		}
	case (target.CanInt() || target.CanUint()) && v.HasIndex():
		return i.integer(target, v)
	case target.CanComplex() && v.IsInstance(object.ComplexType):
		target.SetComplex(object.Cast[object.Complex](v).Complex)
	case target.CanFloat() || target.CanComplex():
		f, err := i.t.ToFloat(v)
		if target.CanFloat() {
			target.SetFloat(f)
		} else {
			target.SetComplex(complex(f, 0))
		}
		return err
	default:
		return mismatch(v, target)
	}
	return nil
}

func (i *toGo) integer(target reflect.Value, v object.Value) error {
	v, err := i.t.Index(v)
	if err != nil {
		return err
	}
	if n, fits := v.AsInt(); fits && target.CanInt() && !target.OverflowInt(int64(n)) {
		target.SetInt(int64(n))
	} else if n, fits := v.AsUint64(); fits && target.CanUint() && !target.OverflowUint(n) {
		target.SetUint(n)
	} else {
		return object.OverflowError.Errorf("int does not fit Go's %s", target.Type())
	}
	return nil
}

// dynamic chooses the Go type by the Python one.
func (i *toGo) dynamic(target reflect.Value, v object.Value) error {
	natural := reflect.New(naturalType(v)).Elem()
	if !natural.Type().Implements(target.Type()) {
		return mismatch(v, target)
	}
	err := cmp.Or(i.into(natural, v), i.spend(int(natural.Type().Size())))
	target.Set(natural)
	return err
}

func naturalType(v object.Value) reflect.Type {
	switch kind := v.Kind(); {
	case v.IsBool():
		return reflect.TypeFor[bool]()
	case v.IsInt():
		if _, fits := v.AsInt(); fits {
			return reflect.TypeFor[int]()
		}
		return reflect.TypeFor[*big.Int]()
	case v.IsFloat():
		return reflect.TypeFor[float64]()
	case v.IsInstance(object.ComplexType):
		return reflect.TypeFor[complex128]()
	case kind == object.KindStr:
		return reflect.TypeFor[string]()
	case v.IsInstance(object.BytesType) || v.IsInstance(object.ByteArrayType):
		return reflect.TypeFor[[]byte]()
	case kind == object.KindList || kind == object.KindTuple || v.IsInstance(object.SetType) || v.IsInstance(object.FrozenSetType):
		return reflect.TypeFor[[]any]()
	case kind == object.KindDict:
		for key := range object.Cast[object.Dict](v).All {
			if key.Kind() != object.KindStr {
				return reflect.TypeFor[map[any]any]()
			}
		}
		return reflect.TypeFor[map[string]any]()
	case datetime.IsDateTime(v):
		return timeType
	case datetime.IsDelta(v):
		return durationType
	}
	return valueType
}

func (i *toGo) sequence(target reflect.Value, v object.Value) error {
	element := target.Type().Elem()
	items := reflect.New(reflect.SliceOf(element)).Elem()
	items.Set(reflect.MakeSlice(items.Type(), 0, 0))
	var err error
	switch {
	case element.Kind() == reflect.Uint8 && v.HasBuffer():
		err = i.buffer(items, v)
	case v.Kind() == object.KindStr || !v.IsIterable():
		return mismatch(v, target)
	default:
		err = i.t.ForEach(v, func(item object.Value) error {
			n := items.Len()
			items.Grow(1)
			items.SetLen(n + 1)
			return cmp.Or(i.into(items.Index(n), item), i.spend(int(element.Size())))
		})
	}
	if err != nil {
		return err
	} else if target.Kind() == reflect.Array && items.Len() != target.Len() {
		return object.ValueError.Errorf("cannot convert %d items to Go's %s", items.Len(), target.Type())
	}
	target.Set(items.Convert(target.Type()))
	return nil
}

func (i *toGo) buffer(target reflect.Value, v object.Value) error {
	buffer, err := i.t.GetBuffer(v, 0)
	if err != nil {
		return err
	}
	defer buffer.Release(i.t)
	if err = i.spend(len(buffer.Data)); err == nil {
		target.SetBytes(slices.Clone(buffer.Data))
	}
	return err
}

func (i *toGo) mapping(target reflect.Value, v object.Value) error {
	copied, typ := object.NewDict(), target.Type()
	if isMapping, err := copied.Update(i.t, v, nil); err != nil {
		return err
	} else if !isMapping {
		return mismatch(v, target)
	}
	target.Set(reflect.MakeMap(typ))
	for k, v := range copied.All {
		key, value := reflect.New(typ.Key()).Elem(), reflect.New(typ.Elem()).Elem()
		if err := i.into(key, k); err != nil {
			return err
		}
		if key.Kind() == reflect.Interface && !key.IsNil() && !key.Comparable() && valueType.Implements(typ.Key()) {
			key.Set(reflect.ValueOf(i.wrap(k))) // a slice cannot be a key
		} else if key.Kind() != reflect.Interface && !key.Comparable() {
			return mismatch(k, key)
		}
		if err := cmp.Or(i.into(value, v), i.spend(int(typ.Key().Size()+typ.Elem().Size()))); err != nil {
			return err
		}
		target.SetMapIndex(key, value)
	}
	return nil
}

// structure leaves a field zero if a dict lacks it. Another object must have at least one.
func (i *toGo) structure(target reflect.Value, v object.Value) error {
	dict, isDict := v.AsDict()
	fields, found := fieldsOf(target.Type()), false
	for _, f := range fields {
		var value object.Value
		var err error
		if isDict {
			value = dict.GetStr(f.name)
		} else if value, err = i.t.LookupAttr(v, f.name); err != nil {
			return err
		}
		if value.IsNull() {
			continue
		}
		place, ok := fieldAt(target, f.index)
		if !ok {
			return mismatch(v, target)
		}
		if err := i.into(place, value); err != nil {
			return err
		}
		found = true
	}
	if !found && !isDict && len(fields) > 0 {
		return mismatch(v, target)
	}
	return i.spend(int(target.Type().Size()))
}

// fieldAt fills the embedded pointers on the way to a field, unless one is not exported.
func fieldAt(x reflect.Value, index []int) (reflect.Value, bool) {
	for _, i := range index {
		if x.Kind() == reflect.Pointer && x.IsNil() {
			if !x.CanSet() {
				return x, false
			}
			x.Set(reflect.New(x.Type().Elem()))
		}
		x = reflect.Indirect(x).Field(i)
	}
	return x, true
}
