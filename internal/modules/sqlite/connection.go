package sqlite

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/krait/krait/internal/object"
)

// A connection to an SQLite database.
var connectionType = object.Define[connection]("sqlite3.Connection", nil, object.Subclassable)

// control says who opens transactions: the values of the attribute autocommit.
type control int

const (
	legacyControl control = iota - 1 // this module, before a change, as isolation_level says
	alwaysInTransaction
	autocommit
)

type connection struct {
	object.Object
	session                 *session // nil until __init__
	thread                  int      // the only one that may use it, if not zero
	detectTypes             int
	control                 control
	isolationLevel          isolationLevel
	rowFactory, textFactory object.Value
}

//py:field Connection.row_factory rowFactory
//py:field Connection.text_factory textFactory

//py:setter Connection.row_factory
func (c *connection) setRowFactory(v object.Value) { c.rowFactory = v }

//py:setter Connection.text_factory
func (c *connection) setTextFactory(v object.Value) { c.textFactory = v }

// isolationLevel is what follows BEGIN, unless transactions are left to the program.
type isolationLevel struct {
	mode   string
	manual bool
}

func (level *isolationLevel) FromPython(_ *object.Thread, v object.Value) error {
	s, ok := v.AsStr()
	switch {
	case v.IsNone():
		level.manual = true
		return nil
	case !ok:
		return object.TypeError.Errorf("isolation_level must be str or None")
	case strings.Contains(s.Text(), "\x00"):
		return object.ValueError.Errorf("embedded null character")
	}
	level.mode = strings.ToUpper(s.Text())
	if !s.IsASCII() || !slices.Contains([]string{"", "DEFERRED", "IMMEDIATE", "EXCLUSIVE"}, level.mode) {
		return object.ValueError.Errorf("isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'")
	}
	return nil
}

func parseControl(v object.Value) (control, error) {
	switch n, _ := v.OrNone().AsInt(); {
	case v.IsBool():
		return control(n), nil
	case v.IsNull() || n == int(legacyControl):
		return legacyControl, nil
	}
	return 0, object.ValueError.Errorf("autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL")
}

//py:slot Connection.__new__(*args, **kwargs)
func newConnection(cls *object.Type, _ []object.Value, _ *object.Tuple) *connection {
	return object.New[connection](cls)
}

//py:slot Connection.__init__(database, timeout=5.0, detect_types=0, isolation_level=?, check_same_thread=True, factory=?, cached_statements=128, uri=False, *, autocommit=?)
func (c *connection) open(t *object.Thread, database object.Value, timeout float64, detectTypes int32, level isolationLevel,
	sameThread bool, _ object.Value, cacheSize int32, isURI bool, autocommit object.Value) error {
	mode, err := parseControl(autocommit)
	if err = cmp.Or(err, t.Audit("sqlite3.connect", database)); err != nil {
		return err
	}
	path, err := t.CallImported("os", "fsencode", database)
	if err != nil {
		return err
	}
	name, _ := path.AsBytes()
	if name == nil || strings.Contains(name.Text(), "\x00") {
		return object.ValueError.Errorf("embedded null byte")
	}
	if old := c.session; old != nil {
		if c.session = nil; old.db != nil {
			if err := old.run(t, old.close); err != nil {
				return err
			}
		}
	}
	const longestTimeout = 1 << 31 // seconds
	s, err := openSession(t, resolve(name.Text(), isURI), time.Duration(min(timeout, longestTimeout)*float64(time.Second)), int(cacheSize))
	if err != nil {
		return err
	}
	c.session, c.detectTypes, c.control, c.isolationLevel, c.thread = s, int(detectTypes), mode, level, 0
	c.rowFactory, c.textFactory = object.None, object.StrType.Value()
	if sameThread {
		c.thread = t.Ident
	}
	if err := t.Audit("sqlite3.connect/handle", c.Value()); err != nil || mode != alwaysInTransaction {
		return err
	}
	return c.use(t, func(s *session) error { return s.script("BEGIN") })
}

func (c *connection) check(t *object.Thread) error {
	if c.session == nil {
		return programmingError.Errorf("Base Connection.__init__ not called.")
	}
	if c.thread != 0 && c.thread != t.Ident {
		return programmingError.Errorf("SQLite objects created in a thread can only be used in that same thread. "+
			"The object was created in thread id %d and this is thread id %d.", c.thread, t.Ident)
	}
	return nil
}

// use runs work on the open database.
func (c *connection) use(t *object.Thread, work func(*session) error) error {
	s := c.session
	if err := c.check(t); err != nil || s == nil {
		return err
	}
	return s.run(t, func() error { return work(s) })
}

func nothing(*session) error { return nil }

// isOpenFor reports whether the database is open, and no other thread may use it. Then t needs no lock to look at it.
func (c *connection) isOpenFor(t *object.Thread) bool {
	s := c.session
	return s != nil && c.thread == t.Ident && s.db != nil
}

// close closes the database without committing.
//
//py:method Connection.close()
func (c *connection) close(t *object.Thread) error {
	if err := c.check(t); err != nil || c.session.db == nil {
		return err
	}
	return c.use(t, func(s *session) error {
		if c.control == alwaysInTransaction && s.inTransaction() && s.depth == 1 {
			_ = s.script("ROLLBACK") // for the trace callback: closing rolls back in any case
		}
		return s.close()
	})
}

//py:slot Connection.__del__
func (c *connection) finalize(t *object.Thread) error {
	s := c.session
	if s == nil || s.db == nil {
		return nil
	}
	message, err := t.Sprintf("unclosed database in %s", c.Value())
	if err == nil {
		err = t.Interp.Services.Warn(t, object.ResourceWarning, message, 1, c.Value())
	}
	return cmp.Or(s.run(t, s.close), err)
}

// finish ends the transaction with COMMIT or ROLLBACK.
func (c *connection) finish(t *object.Thread, verb string) error {
	return c.use(t, func(s *session) error {
		switch {
		case c.control == alwaysInTransaction:
			if err := s.script(verb); err != nil {
				return err
			}
			return s.script("BEGIN")
		case c.control == legacyControl && s.inTransaction():
			return s.script(verb)
		}
		return nil
	})
}

// commit makes the open transaction permanent.
//
//py:method Connection.commit()
func (c *connection) commit(t *object.Thread) error { return c.finish(t, "COMMIT") }

// rollback undoes the open transaction.
//
//py:method Connection.rollback()
func (c *connection) rollback(t *object.Thread) error { return c.finish(t, "ROLLBACK") }

//py:method Connection.__enter__()
func (c *connection) enter(t *object.Thread) (*connection, error) { return c, c.use(t, nothing) }

// exit commits, or rolls back if the block or the commit failed.
//
//py:method Connection.__exit__(type, value, traceback, /)
func (c *connection) exit(t *object.Thread, kind, _, _ object.Value) (bool, error) {
	if !kind.IsNone() {
		return false, c.rollback(t)
	}
	err := c.commit(t)
	if err != nil {
		if second := c.rollback(t); second != nil {
			t.ToException(second).SetContext(t.ToException(err))
			return false, second
		}
	}
	return false, err
}

//py:getter Connection.isolation_level
func (c *connection) getIsolationLevel(t *object.Thread) (object.Value, error) {
	if err := c.use(t, nothing); err != nil || c.isolationLevel.manual {
		return object.None, err
	}
	return object.StrValue(c.isolationLevel.mode), nil
}

//py:setter Connection.isolation_level deletable
func (c *connection) setIsolationLevel(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return object.AttributeError.Errorf("cannot delete attribute")
	}
	var level isolationLevel
	if err := level.FromPython(t, v); err != nil {
		return err
	}
	if c.isolationLevel = level; level.manual {
		return c.commit(t)
	}
	return nil
}

//py:getter Connection.autocommit
func (c *connection) getAutocommit(t *object.Thread) (object.Value, error) {
	if c.control == legacyControl {
		return object.Int(int(legacyControl)), c.use(t, nothing)
	}
	return object.Bool(c.control == autocommit), c.use(t, nothing)
}

//py:setter Connection.autocommit deletable
func (c *connection) setAutocommit(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return object.AttributeError.Errorf("cannot delete autocommit attribute")
	}
	mode, err := parseControl(v)
	if err != nil {
		return err
	}
	return c.use(t, func(s *session) error {
		switch c.control = mode; {
		case mode == autocommit && s.inTransaction():
			return s.script("COMMIT")
		case mode == alwaysInTransaction && !s.inTransaction():
			return s.script("BEGIN")
		}
		return nil
	})
}

// inspect is use for a question that any thread may ask.
func (c *connection) inspect(t *object.Thread, ask func(*sqlite3.Conn)) error {
	s := c.session
	if s == nil {
		return c.check(t)
	}
	return s.run(t, func() error {
		ask(s.db)
		return nil
	})
}

//py:getter Connection.in_transaction
func (c *connection) inTransaction(t *object.Thread) (open bool, err error) {
	err = c.inspect(t, func(db *sqlite3.Conn) { open = !db.GetAutocommit() })
	return open, err
}

//py:getter Connection.total_changes
func (c *connection) totalChanges(t *object.Thread) (count int, err error) {
	err = c.inspect(t, func(db *sqlite3.Conn) { count = int(db.TotalChanges()) })
	return count, err
}

// interrupt stops the query that is running. Any thread may call it.
//
//py:method Connection.interrupt()
func (c *connection) interrupt(t *object.Thread) error {
	if s := c.session; s != nil && s.owner.Load() != nil {
		s.interrupted.Store(true)
		return nil
	}
	return c.inspect(t, func(*sqlite3.Conn) {})
}

// setLimit changes one of SQLite's limits, and returns its old value.
//
//py:method Connection.setlimit(category, limit, /)
func (c *connection) setLimit(t *object.Thread, category, limit int32) (old int, err error) {
	err = c.use(t, func(s *session) error {
		if old = s.db.Limit(sqlite3.LimitCategory(category), int(limit)); old < 0 {
			return programmingError.Errorf("'category' is out of bounds")
		}
		return nil
	})
	return old, err
}

// getLimit returns one of SQLite's limits.
//
//py:method Connection.getlimit(category, /)
func (c *connection) getLimit(t *object.Thread, category int32) (int, error) {
	return c.setLimit(t, category, -1)
}

func (c *connection) config(t *object.Thread, option int32, change ...bool) (enabled bool, err error) {
	err = c.use(t, func(s *session) (err error) {
		if option < int32(sqlite3.DBCONFIG_ENABLE_FKEY) || option > int32(sqlite3.DBCONFIG_TRUSTED_SCHEMA) {
			return object.ValueError.Errorf("unknown config 'op': %d", option)
		}
		enabled, err = s.db.Config(sqlite3.DBConfig(option), change...)
		return err
	})
	return enabled, err
}

// getConfig tells whether one of the SQLITE_DBCONFIG options is on.
//
//py:method Connection.getconfig(op, /)
func (c *connection) getConfig(t *object.Thread, option int32) (bool, error) {
	return c.config(t, option)
}

// setConfig turns one of the SQLITE_DBCONFIG options on or off.
//
//py:method Connection.setconfig(op, enable=True, /)
func (c *connection) setConfig(t *object.Thread, option int32, enable bool) error {
	_, err := c.config(t, option, enable)
	return err
}

// newCursor returns a cursor, made by factory if that is given.
//
//py:method Connection.cursor(factory=?)
func (c *connection) newCursor(t *object.Thread, factory object.Value) (*cursor, error) {
	if factory.IsNull() && c.isOpenFor(t) {
		cur := object.New[cursor](cursorType)
		err := cur.attach(t, c)
		cur.rowFactory = c.rowFactory
		return cur, err
	}
	if err := c.use(t, nothing); err != nil {
		return nil, err
	}
	if factory.IsNull() {
		factory = cursorType.Value()
	}
	made, err := t.Call(factory, c.Value())
	if err != nil {
		return nil, err
	}
	cur, ok := object.As[cursor](made, cursorType)
	if !ok {
		return nil, object.TypeError.Errorf("factory must return a cursor, not %s", made.TypeName())
	}
	if !c.rowFactory.IsNone() {
		cur.rowFactory = c.rowFactory
	}
	return cur, nil
}

// execute runs one statement on a new cursor, and returns that.
//
//py:method Connection.execute(sql, parameters=?, /)
func (c *connection) execute(t *object.Thread, sql *object.Str, parameters object.Value) (*cursor, error) {
	cur, err := c.newCursor(t, object.Null)
	if err != nil {
		return nil, err
	}
	return cur.execute(t, sql, parameters)
}

// executeMany is Cursor.executemany on a new cursor.
//
//py:method Connection.executemany(sql, parameters, /)
func (c *connection) executeMany(t *object.Thread, sql *object.Str, parameters object.Value) (*cursor, error) {
	cur, err := c.newCursor(t, object.Null)
	if err != nil {
		return nil, err
	}
	return cur.executeMany(t, sql, parameters)
}

// executeScript is Cursor.executescript on a new cursor.
//
//py:method Connection.executescript(sql_script, /)
func (c *connection) executeScript(t *object.Thread, sql identifier) (*cursor, error) {
	cur, err := c.newCursor(t, object.Null)
	if err != nil {
		return nil, err
	}
	return cur.executeScript(t, sql)
}

// dump yields SQL that rebuilds the database, or those parts whose names are LIKE the filter.
//
//py:method Connection.iterdump(*, filter=None)
func (c *connection) dump(t *object.Thread, filter object.Value) (object.Value, error) {
	dump, err := t.ImportAttr("sqlite3.dump", "_iterdump")
	if err = cmp.Or(c.use(t, nothing), err); err != nil {
		return object.Null, err
	}
	return t.CallKw(dump, []object.Value{c.Value(), filter.OrNone()}, object.NewTuple(object.Intern("filter").Value()))
}
