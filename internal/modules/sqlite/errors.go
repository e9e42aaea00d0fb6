package sqlite

import (
	"errors"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/krait/krait/internal/object"
)

var (
	// A warning from the database.
	warningType = object.DefineException("sqlite3.Warning", object.ExceptionType)
	// The base of this module's errors.
	errorType = object.DefineException("sqlite3.Error", object.ExceptionType)
	// SQLite's interface was misused.
	interfaceError = object.DefineException("sqlite3.InterfaceError", errorType)
	// The base of errors that concern the database.
	databaseError = object.DefineException("sqlite3.DatabaseError", errorType)
	// A value is too large or otherwise unfit.
	dataError = object.DefineException("sqlite3.DataError", databaseError)
	// An operation failed, perhaps for a reason beyond the program's control.
	operationalError = object.DefineException("sqlite3.OperationalError", databaseError)
	// A constraint would be broken.
	integrityError = object.DefineException("sqlite3.IntegrityError", databaseError)
	// SQLite found a fault in itself.
	internalError = object.DefineException("sqlite3.InternalError", databaseError)
	// The program used this module wrongly.
	programmingError = object.DefineException("sqlite3.ProgrammingError", databaseError)
	// This SQLite cannot do what was asked.
	notSupportedError = object.DefineException("sqlite3.NotSupportedError", databaseError)
)

var exceptionTypes = [...]*object.Type{
	warningType, errorType, interfaceError, databaseError, dataError,
	operationalError, integrityError, internalError, programmingError, notSupportedError,
}

func init() {
	for _, typ := range exceptionTypes {
		connectionType.AddConstant(typ.ShortName(), typ.Value)
	}
}

func classOf(code sqlite3.ErrorCode) *object.Type {
	switch code {
	case sqlite3.INTERNAL, sqlite3.NOTFOUND:
		return internalError
	case sqlite3.NOMEM:
		return object.MemoryError
	case sqlite3.TOOBIG:
		return dataError
	case sqlite3.CONSTRAINT, sqlite3.MISMATCH:
		return integrityError
	case sqlite3.MISUSE, sqlite3.RANGE:
		return interfaceError
	case sqlite3.CORRUPT, sqlite3.AUTH, sqlite3.NOTADB, sqlite3.FORMAT, sqlite3.NOLFS:
		return databaseError
	}
	return operationalError
}

func codeOf(err error) (code sqlite3.ExtendedErrorCode, ok bool) {
	ok = errors.As(err, &code)
	return code, ok
}

// messageOf recovers SQLite's own message, to which the library adds a general one.
func messageOf(err error, code sqlite3.ExtendedErrorCode) string {
	const prefix = "sqlite3: "
	whole, general := strings.TrimPrefix(err.Error(), prefix), strings.TrimPrefix(code.Error(), prefix)
	if cause := errors.Unwrap(err); cause != nil {
		whole = strings.TrimSuffix(whole, ": "+cause.Error())
	}
	if detail, ok := strings.CutPrefix(whole, general+": "); ok && code.Code() != sqlite3.LOCKED {
		return detail
	}
	return whole
}

// exception turns an error of SQLite's into Python's.
func exception(t *object.Thread, err error) error {
	if _, isException := err.(*object.Exception); err == nil || isException {
		return err
	}
	code, ok := codeOf(err)
	if !ok {
		return operationalError.Errorf("%s", strings.ToValidUTF8(err.Error(), "\uFFFD"))
	}
	name := "unknown"
	for _, c := range resultCodes {
		if c.value == int(code) {
			name = "SQLITE_" + c.name
		}
	}
	raised := classOf(code.Code()).Errorf("%s", strings.ToValidUTF8(messageOf(err, code), "\uFFFD"))
	attributes := t.InstanceDict(raised.Value())
	attributes.SetText(t, "sqlite_errorcode", object.Int(int(code)))
	attributes.SetText(t, "sqlite_errorname", object.StrValue(name))
	return raised
}
