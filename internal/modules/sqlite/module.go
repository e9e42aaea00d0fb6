// Package sqlite is the module _sqlite3, on SQLite as github.com/ncruces/go-sqlite3 translates it to Go.
//
// Each connection is a separate instance of SQLite with its own memory. An instance is not safe for
// concurrent use, so everything that touches one runs inside session.run.
package sqlite

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/ncruces/go-sqlite3"
	"github.com/krait/krait/internal/object"
)

// The bits of detect_types.
const (
	parseDeclaredTypes = 1
	parseColumnNames   = 2
)

// moduleState is what the connections of one interpreter share.
type moduleState struct {
	adapters, converters *object.Dict
	adaptsBasicTypes     atomic.Bool // so that even an int or a str must be looked up
	showCallbackErrors   atomic.Bool

	sessionsLock sync.Mutex
	sessions     []weak.Pointer[session]
}

var state = object.NewState[moduleState]()

// The protocol that values are adapted to before they are bound.
var protocolType = object.Define[object.Object]("sqlite3.PrepareProtocol", nil, 0)

//py:slot PrepareProtocol.__new__(*args, **kwargs)
func newProtocol(cls *object.Type, _ []object.Value, _ *object.Tuple) object.Value {
	return cls.Alloc()
}

// The native half of the sqlite3 module.
//
//py:module _sqlite3
func setup(t *object.Thread, m *object.Module) error {
	shared := state.Of(t)
	if shared.adapters == nil {
		shared.adapters, shared.converters = object.NewDict(), object.NewDict()
	}
	m.Set(t, "adapters", shared.adapters.Value())
	m.Set(t, "converters", shared.converters.Value())
	m.AddTypes(t, blobType, connectionType, cursorType, protocolType, rowType)
	m.AddTypes(t, exceptionTypes[:]...)
	for _, table := range [...][]constant{resultCodes[:], settings[:]} {
		for _, c := range table {
			m.SetInt(t, "SQLITE_"+c.name, c.value)
		}
	}
	m.SetInt(t, "PARSE_DECLTYPES", parseDeclaredTypes)
	m.SetInt(t, "PARSE_COLNAMES", parseColumnNames)
	m.SetInt(t, "LEGACY_TRANSACTION_CONTROL", int(legacyControl))
	m.SetInt(t, "threadsafety", 3) // threads may share connections and cursors
	version, err := libraryVersion()
	m.Set(t, "sqlite_version", object.StrValue(version))
	return err
}

func libraryVersion() (string, error) {
	db, err := sqlite3.Open(":memory:")
	if err != nil {
		return "", err
	}
	query, _, err := db.Prepare("SELECT sqlite_version()")
	version := ""
	if err == nil && query.Step() {
		version = query.ColumnText(0)
	}
	return version, errors.Join(err, query.Close(), db.Close())
}

// connect opens a database. It takes the arguments of Connection, and calls factory with them if
// that is given.
//
//py:function _sqlite3.connect(*args, **kwargs)
func connect(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	const factoryPosition = 5
	factory, positional := connectionType.Value(), len(args)-kw.Len()
	if positional > factoryPosition {
		factory = args[factoryPosition]
	}
	for i := range kw.Len() {
		if object.Cast[object.Str](kw.At(i)).Text() == "factory" {
			factory = args[positional+i]
		}
	}
	return t.CallKw(factory, args, kw)
}

// showCallbackErrors chooses whether exceptions in callbacks reach sys.unraisablehook.
//
//py:function _sqlite3.enable_callback_tracebacks(enable, /)
func showCallbackErrors(t *object.Thread, enable int32) {
	state.Of(t).showCallbackErrors.Store(enable != 0)
}

// registerAdapter names a function that turns instances of a type into something SQLite can store.
//
//py:function _sqlite3.register_adapter(type, adapter, /)
func registerAdapter(t *object.Thread, typ, adapter object.Value) error {
	if cls, ok := typ.AsType(); ok && isBasic(cls) {
		state.Of(t).adaptsBasicTypes.Store(true)
	}
	return state.Of(t).adapters.Set(t, object.NewPair(typ, protocolType.Value()).Value(), adapter)
}

// registerConverter names a function that turns the bytes of a column of that type into a value.
//
//py:function _sqlite3.register_converter(typename, converter, /)
func registerConverter(t *object.Thread, name *object.Str, converter object.Value) error {
	return state.Of(t).converters.Set(t, object.StrValue(strings.ToUpper(name.Text())), converter)
}

// adapt converts a value to a protocol, by a registered adapter, __adapt__ or __conform__.
//
//py:function _sqlite3.adapt(obj, proto=?, alt=?, /)
func adapt(t *object.Thread, v, protocol, fallback object.Value) (object.Value, error) {
	if protocol.IsNull() {
		protocol = protocolType.Value()
	}
	adapter, err := state.Of(t).adapters.Get(t, object.NewPair(v.Type().Value(), protocol).Value())
	if err != nil {
		return object.Null, err
	}
	if !adapter.IsNull() {
		return t.Call(adapter, v)
	}
	for _, hook := range [...]struct {
		owner, arg object.Value
		name       string
	}{{protocol, v, "__adapt__"}, {v, protocol, "__conform__"}} {
		result, err := t.LookupAttr(hook.owner, object.Intern(hook.name))
		if !result.IsNull() {
			result, err = t.Call(result, hook.arg)
			err = object.Suppress(err, object.TypeError)
		}
		if err != nil || !result.IsAbsent() {
			return result, err
		}
	}
	if fallback.IsNull() {
		return object.Null, programmingError.Errorf("can't adapt")
	}
	return fallback, nil
}
