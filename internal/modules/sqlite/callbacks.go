package sqlite

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
	"github.com/krait/krait/internal/object"
)

// reportCallbackError shows an exception that cannot pass through SQLite, if the program asked for that.
func reportCallbackError(t *object.Thread, err error, callback object.Value) {
	if err != nil && state.Of(t).showCallbackErrors.Load() {
		message, failure := t.Sprintf("Exception ignored on sqlite3 callback %s", callback)
		t.Unraisable(cmp.Or(failure, err), message, object.Null)
	}
}

// failCall makes an SQL function fail, if there is an error.
func failCall(t *object.Thread, call sqlite3.Context, err error, callback object.Value, message string) {
	switch reportCallbackError(t, err, callback); {
	case err == nil:
	case object.Matches(err, object.MemoryError):
		call.ResultError(sqlite3.NOMEM)
	case object.Matches(err, object.OverflowError):
		call.ResultError(sqlite3.TOOBIG)
	default:
		call.ResultError(errors.New(message))
	}
}

func callWith(t *object.Thread, function object.Value, values []sqlite3.Value) (result object.Value, err error) {
	args := make([]object.Value, len(values))
	for i, v := range values {
		if args[i], err = argument(t, v); err != nil {
			return object.Null, err
		}
	}
	return t.Call(function, args...)
}

// define runs a registration whose function takes count arguments, or any number if that is -1.
func (c *connection) define(t *object.Thread, count int32, register func(*session) error) error {
	return c.use(t, func(s *session) error {
		if limit := s.db.Limit(sqlite3.LIMIT_FUNCTION_ARG, -1); count < -1 || int(count) > limit {
			return programmingError.Errorf("the number of arguments must be between -1 and %d, not %d", limit, count)
		}
		return register(s)
	})
}

// createFunction lets SQL call a Python function.
//
//py:method Connection.create_function(name, narg, func, *, deterministic=False)
func (c *connection) createFunction(t *object.Thread, name identifier, count int32, function object.Value, deterministic bool) error {
	var flags sqlite3.FunctionFlag
	if deterministic {
		flags = sqlite3.DETERMINISTIC
	}
	return c.define(t, count, func(s *session) error {
		return s.db.CreateFunction(string(name), int(count), flags, func(call sqlite3.Context, args ...sqlite3.Value) {
			t := s.owner.Load()
			result, err := callWith(t, function, args)
			if err == nil {
				err = setResult(t, call, result)
			}
			failCall(t, call, err, function, "user-defined function raised exception")
		})
	})
}

// An aggregate is one use of a Python aggregate class. Its instance is made at the first row.
type aggregate struct {
	s               *session
	class, instance object.Value
}

// invoke calls a method of the instance, and returns its result or Null.
func (a *aggregate) invoke(call sqlite3.Context, name string, args ...sqlite3.Value) (result object.Value) {
	t := a.s.owner.Load()
	method, err := t.GetAttr(a.instance, object.Intern(name))
	outcome := "not defined"
	if err == nil {
		result, err = callWith(t, method, args)
		outcome = "raised error"
	}
	if err != nil {
		failCall(t, call, err, a.class, fmt.Sprintf("user-defined aggregate's '%s' method %s", name, outcome))
		return object.Null
	}
	return result
}

func (a *aggregate) Step(call sqlite3.Context, args ...sqlite3.Value) {
	if t := a.s.owner.Load(); a.instance.IsNull() {
		instance, err := t.Call(a.class)
		if failCall(t, call, err, a.class, "user-defined aggregate's '__init__' method raised error"); err != nil {
			return
		}
		a.instance = instance
	}
	a.invoke(call, "step", args...)
}

// answer makes what a method returns the SQL function's result.
func (a *aggregate) answer(call sqlite3.Context, method string) {
	if a.instance.IsNull() {
		return
	}
	if t, result := a.s.owner.Load(), a.invoke(call, method); !result.IsNull() {
		failCall(t, call, setResult(t, call, result), a.class, "unable to set result from user-defined aggregate's '"+method+"' method")
	}
}

func (a *aggregate) Value(call sqlite3.Context) { a.answer(call, "finalize") }

// A window is an aggregate whose rows can be taken out again. The library does not say which call
// of Value is the last, but follows that one at once with Close.
type window struct {
	aggregate
	lastCall *sqlite3.Context
}

func (w *window) Inverse(call sqlite3.Context, args ...sqlite3.Value) {
	if !w.instance.IsNull() {
		w.invoke(call, "inverse", args...)
	}
}

func (w *window) Value(call sqlite3.Context) {
	w.lastCall = &call
	w.answer(call, "value")
}

func (w *window) Close() error {
	if w.lastCall != nil {
		w.answer(*w.lastCall, "finalize")
	}
	return nil
}

// createAggregate lets SQL use a class with the methods step and finalize as an aggregate function.
//
//py:method Connection.create_aggregate(name, n_arg, aggregate_class)
func (c *connection) createAggregate(t *object.Thread, name identifier, count int32, class object.Value) error {
	return c.define(t, count, func(s *session) error {
		return s.db.CreateWindowFunction(string(name), int(count), 0, func() sqlite3.AggregateFunction { return &aggregate{s: s, class: class} })
	})
}

// createWindow is create_aggregate for a class that also has value and inverse. None removes the function.
//
//py:method Connection.create_window_function(name, num_params, aggregate_class, /)
func (c *connection) createWindow(t *object.Thread, name identifier, count int32, class object.Value) error {
	return c.define(t, count, func(s *session) error {
		var construct sqlite3.AggregateConstructor
		if !class.IsNone() {
			construct = func() sqlite3.AggregateFunction { return &window{aggregate: aggregate{s: s, class: class}} }
		}
		return s.db.CreateWindowFunction(string(name), int(count), 0, construct)
	})
}

// createCollation names an order of text, given by a function that returns a negative number, zero
// or a positive one. None removes it.
//
//py:method Connection.create_collation(name, callback, /)
func (c *connection) createCollation(t *object.Thread, name identifier, compare object.Value) error {
	return c.use(t, func(s *session) error {
		if compare.IsNone() {
			return s.db.CreateCollation(string(name), nil)
		}
		if !compare.IsCallable() {
			return object.TypeError.Errorf("parameter must be callable")
		}
		return s.db.CreateCollation(string(name), func(a, b []byte) int {
			t := s.owner.Load()
			if s.pending != nil {
				return 0
			}
			order, err := t.Call(compare, label(string(a)), label(string(b)))
			if s.pending = err; err != nil || !order.IsInt() {
				return 0
			}
			return order.Big().Sign()
		})
	})
}

// setAuthorizer names a function that allows or denies each access while a statement is prepared.
//
//py:method Connection.set_authorizer(authorizer_callback)
func (c *connection) setAuthorizer(t *object.Thread, authorizer object.Value) error {
	optional := func(name string) object.Value {
		if name == "" {
			return object.None
		}
		return label(name)
	}
	return c.use(t, func(s *session) error {
		if authorizer.IsNone() {
			return s.db.SetAuthorizer(nil)
		}
		return s.db.SetAuthorizer(func(action sqlite3.AuthorizerActionCode, first, second, schema, trigger string) sqlite3.AuthorizerReturnCode {
			t := s.owner.Load()
			verdict, err := t.Call(authorizer, object.Int(int(action)), optional(first), optional(second), optional(schema), optional(trigger))
			code := int32(sqlite3.AUTH_DENY)
			if err == nil && verdict.IsInt() {
				code, err = t.ToInt32(verdict)
			}
			if reportCallbackError(t, err, authorizer); err != nil {
				return sqlite3.AUTH_DENY
			}
			return sqlite3.AuthorizerReturnCode(code)
		})
	})
}

// setProgressHandler names a function to call about every n instructions of a query, which stops if
// that returns true. The count is kept in steps of a thousand.
//
//py:method Connection.set_progress_handler(progress_handler, n)
func (c *connection) setProgressHandler(t *object.Thread, handler object.Value, period int32) error {
	return c.use(t, func(s *session) error {
		if handler.IsNone() || period < 1 {
			handler = object.Null
		}
		s.progress, s.progressPeriod, s.progressLeft = handler, int(period), int(period)
		return nil
	})
}

// setTrace names a function that receives the text of each statement as it starts.
//
//py:method Connection.set_trace_callback(trace_callback)
func (c *connection) setTrace(t *object.Thread, callback object.Value) error {
	return c.use(t, func(s *session) error {
		if callback.IsNone() {
			return s.db.Trace(0, nil)
		}
		return s.db.Trace(sqlite3.TRACE_STMT, func(_ sqlite3.TraceEvent, subject, _ any) error {
			t, stmt := s.owner.Load(), subject.(*sqlite3.Stmt)
			_, err := t.Call(callback, label(expandedSQL(stmt)))
			reportCallbackError(t, err, callback)
			return nil
		})
	})
}

// expandedSQL is a statement with its values filled in, or as written if that would exceed the
// limit on length, where the library panics.
func expandedSQL(stmt *sqlite3.Stmt) (sql string) {
	defer func() {
		if recover() != nil {
			sql = stmt.SQL()
		}
	}()
	return stmt.ExpandedSQL()
}
