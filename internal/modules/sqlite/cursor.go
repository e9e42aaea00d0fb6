package sqlite

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// Runs statements on a connection, and yields the rows of the last one.
var cursorType = object.Define[cursor]("sqlite3.Cursor", nil, object.Subclassable|object.Weakrefs)

type cursor struct {
	object.Object
	connection   *connection    // nil until __init__
	session      *session       // the one that statement belongs to
	statement    *statement     // standing on its next row, or nil
	ahead        []object.Value // rows that have been read; empty once all are fetched
	taken        int            // how many of those have been fetched
	failure      error          // what ended the reading, to be raised after those rows
	converters   []object.Value
	busy, closed bool

	description, lastRowID, rowFactory object.Value
	rowCount, arraySize                int
}

//py:iterator Cursor
//py:field Cursor.connection connection
//py:field Cursor.description description
//py:field Cursor.lastrowid lastRowID
//py:field Cursor.rowcount rowCount
//py:field Cursor.arraysize arraySize
//py:field Cursor.row_factory rowFactory

//py:setter Cursor.row_factory
func (cur *cursor) setRowFactory(v object.Value) { cur.rowFactory = v }

// rowLimit is a number of rows to fetch.
type rowLimit struct {
	rows  int
	given bool
}

func (limit *rowLimit) FromPython(t *object.Thread, v object.Value) (err error) {
	limit.given = true
	if limit.rows, err = t.ClampedInt(v); limit.rows < 0 {
		return object.ValueError.Errorf("Cannot convert negative int")
	} else if limit.rows > math.MaxUint32 {
		return object.OverflowError.Errorf("Python int too large for C uint32_t")
	}
	return err
}

//py:setter Cursor.arraysize
func (cur *cursor) setArraySize(t *object.Thread, v object.Value) error {
	var limit rowLimit
	err := limit.FromPython(t, v)
	if err == nil {
		cur.arraySize = limit.rows
	}
	return err
}

//py:slot Cursor.__new__(*args, **kwargs)
func newCursor(cls *object.Type, _ []object.Value, _ *object.Tuple) *cursor {
	return object.New[cursor](cls)
}

func errRecursive() error { return programmingError.Errorf("Recursive use of cursors not allowed.") }

//py:slot Cursor.__init__(connection, /)
func (cur *cursor) attach(t *object.Thread, c *connection) error {
	if cur.busy {
		return errRecursive()
	}
	// A statement that it was reading is released when this cursor is collected.
	cur.connection, cur.statement, cur.rowCount, cur.arraySize = c, nil, -1, 1
	cur.ahead, cur.taken, cur.failure = nil, 0, nil
	cur.description, cur.lastRowID, cur.rowFactory = object.None, object.None, object.None
	if c.session == nil {
		return nil
	}
	return c.check(t)
}

// use runs work with the cursor and its database to itself.
func (cur *cursor) use(t *object.Thread, work func(*session) error) error {
	if cur.connection == nil {
		return programmingError.Errorf("Base Cursor.__init__ not called.")
	}
	if cur.closed {
		return programmingError.Errorf("Cannot operate on a closed cursor.")
	}
	return cur.connection.use(t, func(s *session) error {
		if cur.busy {
			return errRecursive()
		}
		if cur.session != s { // the connection was opened anew
			cur.session, cur.statement = s, nil
		}
		cur.busy = true
		defer func() { cur.busy = false }()
		return work(s)
	})
}

// forget abandons the query and its rows.
func (cur *cursor) forget() {
	cur.releaseStatement()
	cur.ahead, cur.taken, cur.failure = nil, 0, nil
}

func (cur *cursor) releaseStatement() {
	if st := cur.statement; st != nil {
		cur.statement = nil
		cur.session.release(st)
	}
}

// close ends the cursor's query, and forbids further use.
//
//py:method Cursor.close()
func (cur *cursor) close(t *object.Thread) error {
	if cur.closed {
		return cur.connection.use(t, nothing)
	}
	return cur.use(t, func(*session) error {
		cur.forget()
		cur.closed = true
		return nil
	})
}

// execute runs one statement, with a sequence or dict of values for its placeholders.
//
//py:method Cursor.execute(sql, parameters=?, /) as (sql, parameters=(), /)
func (cur *cursor) execute(t *object.Thread, sql *object.Str, parameters object.Value) (*cursor, error) {
	if parameters.IsNull() {
		parameters = object.EmptyTuple.Value()
	}
	return cur, cur.query(t, sql, func(s *session, st *statement) error {
		hasRow, err := cur.runOnce(t, st, parameters)
		if err != nil {
			return err
		}
		if cur.lastRowID = object.Int64(s.db.LastInsertRowID()); hasRow {
			cur.statement = st
		}
		return nil
	})
}

// executeMany runs a statement that changes rows once for each set of values.
//
//py:method Cursor.executemany(sql, seq_of_parameters, /)
func (cur *cursor) executeMany(t *object.Thread, sql *object.Str, sets object.Value) (*cursor, error) {
	return cur, cur.query(t, sql, func(_ *session, st *statement) error {
		if st.ReadOnly() {
			return programmingError.Errorf("executemany() can only execute DML statements.")
		}
		return t.ForEach(sets, func(parameters object.Value) error {
			_, err := cur.runOnce(t, st, parameters)
			return cmp.Or(err, st.Reset())
		})
	})
}

// query prepares a statement and opens the transaction that it needs. The statement is released
// after run, unless run has given it to the cursor.
func (cur *cursor) query(t *object.Thread, sql *object.Str, run func(*session, *statement) error) error {
	return cur.use(t, func(s *session) error {
		cur.forget()
		s.settle(t)
		cur.description, cur.rowCount = object.None, -1
		source, err := encoded(t, sql)
		if err != nil {
			return err
		}
		st, err := s.prepare(source)
		if st == nil {
			return err
		}
		if c := cur.connection; st.modifies {
			if cur.rowCount = 0; c.control == legacyControl && !c.isolationLevel.manual && !s.inTransaction() {
				err = s.script("BEGIN " + c.isolationLevel.mode)
			}
		}
		if err == nil {
			err = run(s, st)
		}
		switch {
		case cur.statement == nil:
			s.release(st)
		case !st.ReadOnly():
			// Nothing can be committed until it ends, and the program may never fetch its rows.
			cur.readAhead(t, math.MaxInt)
		case cur.readsPlainly():
			cur.readAhead(t, 1) // many queries end there, and need no lending
		}
		if cur.statement != nil {
			s.lend(st, cur)
		}
		if err != nil {
			cur.rowCount = -1
		}
		return err
	})
}

func (cur *cursor) runOnce(t *object.Thread, st *statement, parameters object.Value) (hasRow bool, err error) {
	if err = st.bind(t, parameters); err == nil {
		hasRow, err = st.start(t)
	}
	if err != nil {
		return false, err
	}
	if !hasRow {
		cur.countChanges(st)
	}
	if st.ColumnCount() > 0 && cur.description.IsNone() {
		cur.describe(t, st)
	}
	return hasRow, nil
}

func (cur *cursor) countChanges(st *statement) {
	if st.modifies {
		cur.rowCount += int(st.Conn().Changes())
	}
}

// describe names the columns, and finds their converters.
func (cur *cursor) describe(t *object.Thread, st *statement) {
	detect, compilations := cur.connection.detectTypes, st.Status(sqlite3.STMTSTATUS_REPREPARE, false)
	if cur.converters = nil; !st.description.IsNull() && st.compilations == compilations {
		cur.description = st.description
		return
	}
	columns := object.AllocTuple(st.ColumnCount())
	converterFor := func(name string) object.Value { return state.Of(t).converters.GetText(strings.ToUpper(name)) }
	for i := range columns.Len() {
		name, converter := st.ColumnName(i), object.Null
		if plain, annotation, ok := strings.Cut(name, "["); ok && detect&parseColumnNames != 0 {
			if typeName, _, ok := strings.Cut(annotation, "]"); ok {
				converter = converterFor(typeName)
			}
			name = strings.TrimSuffix(plain, " ")
		}
		if detect&parseDeclaredTypes != 0 && converter.IsNull() {
			declared := st.ColumnDeclType(i) + " "
			converter = converterFor(declared[:strings.IndexAny(declared, " (")])
		}
		if detect != 0 {
			cur.converters = append(cur.converters, converter)
		}
		none := object.None
		columns.Items()[i] = object.NewTuple(label(name), none, none, none, none, none, none).Value()
	}
	if cur.description = columns.Value(); detect == 0 {
		st.description, st.compilations = cur.description, compilations
	}
}

// executeScript runs several statements, after committing under legacy transaction control.
//
//py:method Cursor.executescript(sql_script, /)
func (cur *cursor) executeScript(t *object.Thread, sql identifier) (*cursor, error) {
	return cur, cur.use(t, func(s *session) error {
		if len(sql) > s.db.Limit(sqlite3.LIMIT_SQL_LENGTH, -1) {
			return dataError.Errorf("query string is too large")
		}
		if s.settle(t); cur.connection.control == legacyControl && s.inTransaction() {
			if err := s.script("COMMIT"); err != nil {
				return err
			}
		}
		return s.script(string(sql))
	})
}

// readsPlainly reports whether making a row runs no Python code, so that it matters little when that is done.
func (cur *cursor) readsPlainly() bool {
	return cur.converters == nil && cur.connection.textFactory == object.StrType.Value()
}

// readAhead reads up to count more rows. After each it steps to the next, which lets go of the
// database as soon as the last has been read.
func (cur *cursor) readAhead(t *object.Thread, count int) {
	for st := cur.statement; cur.statement != nil && count > 0; count-- {
		row, err := cur.read(t, st)
		if err == nil {
			if cur.ahead = append(cur.ahead, row); st.Step() {
				continue
			}
			err = st.Err()
		}
		if cur.failure = err; err == nil {
			cur.countChanges(st)
		}
		cur.releaseStatement()
	}
}

// settle runs short queries to their end before another starts. An unfinished query pins its view
// of the database, and with no reference counts nothing tells that its cursor has been dropped.
func (s *session) settle(t *object.Thread) {
	const shortQuery = 1000 // rows
	if len(s.active) == 0 {
		return
	}
	for _, st := range slices.Clone(s.active) {
		if cur := st.reader.Value(); cur != nil && cur.statement == st && !cur.busy {
			cur.busy = true
			cur.readAhead(t, shortQuery-len(cur.ahead))
			cur.busy = false
		}
	}
	s.reap()
}

//py:slot Cursor.__next__
func (cur *cursor) next(t *object.Thread) (object.Value, error) { return cur.fetch(t, 1) }

// fetch returns the next row, or Null. The caller expects to want so many, which are cheaper to read together.
func (cur *cursor) fetch(t *object.Thread, wanted int) (row object.Value, err error) {
	const largestBatch = 128
	if c := cur.connection; len(cur.ahead) > 0 && c.isOpenFor(t) && !cur.busy {
		row = cur.takeRow()
	} else {
		err = cur.use(t, func(*session) (err error) {
			if len(cur.ahead) == 0 && cur.readsPlainly() {
				cur.readAhead(t, min(wanted, largestBatch))
			} else if len(cur.ahead) == 0 {
				cur.readAhead(t, 1)
			}
			if len(cur.ahead) == 0 {
				err, cur.failure = cur.failure, nil
			} else {
				row = cur.takeRow()
			}
			return err
		})
	}
	if err != nil || row.IsNull() {
		return object.Null, err
	}
	switch factory := cur.rowFactory; {
	case factory.IsAbsent():
		return row, nil
	case factory == rowType.Value():
		return newRow(rowType, cur, object.Cast[object.Tuple](row)).Value(), nil
	default:
		return t.Call(factory, cur.Value(), row)
	}
}

func (cur *cursor) takeRow() object.Value {
	row := cur.ahead[cur.taken]
	if cur.ahead[cur.taken], cur.taken = object.Null, cur.taken+1; cur.taken == len(cur.ahead) {
		cur.ahead, cur.taken = cur.ahead[:0], 0
	}
	return row
}

func (cur *cursor) read(t *object.Thread, st *statement) (object.Value, error) {
	row := object.AllocTuple(st.DataCount())
	if err := t.ReserveValues(row.Len()); err != nil {
		return object.Null, err
	}
	for i := range row.Len() {
		value, err := cur.column(t, st, i)
		if err != nil {
			return object.Null, err
		}
		row.Items()[i] = value
	}
	return row.Value(), nil
}

func (cur *cursor) column(t *object.Thread, st *statement, i int) (object.Value, error) {
	kind := st.ColumnType(i)
	switch converts := i < len(cur.converters) && !cur.converters[i].IsNull(); {
	case kind == sqlite3.NULL:
		return object.None, nil
	case converts:
		if data := st.ColumnRawBlob(i); len(data) > 0 {
			return t.Call(cur.converters[i], object.CopyBytes(data).Value())
		}
		return object.None, nil
	case kind == sqlite3.INTEGER:
		return object.Int64(st.ColumnInt64(i)), nil
	case kind == sqlite3.FLOAT:
		return object.Float(st.ColumnFloat(i)), nil
	}
	var data []byte
	factory := cur.connection.textFactory
	if kind == sqlite3.TEXT {
		data = st.ColumnRawText(i) // the database may hold UTF-16
	} else {
		data = st.ColumnRawBlob(i)
	}
	switch err := t.Reserve(len(data)); {
	case err != nil:
		return object.Null, err
	case kind == sqlite3.BLOB:
		return object.CopyBytes(data).Value(), nil
	case factory != object.StrType.Value():
		return t.Call(factory, object.CopyBytes(data).Value())
	case text.IsASCII(text.View(data)):
		return t.CopyText(text.View(data), len(data)).Value(), nil
	case !utf8.Valid(data):
		return object.Null, operationalError.Errorf("Could not decode to UTF-8 column %s with text %s",
			text.Quote(strings.ToValidUTF8(st.ColumnName(i), "?")), text.Quote(strings.ToValidUTF8(string(data[:min(len(data), 200)]), "\uFFFD")))
	}
	return t.CopyStr(data).Value(), nil
}

// fetchOne returns the next row, or None.
//
//py:method Cursor.fetchone()
func (cur *cursor) fetchOne(t *object.Thread) (object.Value, error) {
	row, err := cur.next(t)
	return row.OrNone(), err
}

// fetchMany returns a list of the next rows: as many as size, or by default arraysize.
//
//py:method Cursor.fetchmany(size=?) as (size=1)
func (cur *cursor) fetchMany(t *object.Thread, limit rowLimit) (*object.List, error) {
	if !limit.given {
		limit.rows = cur.arraySize
	}
	rows := object.NewList()
	for rows.Len() < limit.rows {
		row, err := cur.fetch(t, limit.rows-rows.Len())
		if row.IsNull() {
			return rows, err
		}
		if err := rows.Append(t, row); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// fetchAll returns a list of the remaining rows.
//
//py:method Cursor.fetchall()
func (cur *cursor) fetchAll(t *object.Thread) (*object.List, error) {
	return cur.fetchMany(t, rowLimit{math.MaxInt, true})
}

// setInputSizes does nothing. The DB-API requires it, and SQLite has no use for the hint.
//
//py:method Cursor.setinputsizes(sizes, /)
func (*cursor) setInputSizes(object.Value) {}

// setOutputSize does nothing. The DB-API requires it, and SQLite has no use for the hint.
//
//py:method Cursor.setoutputsize(size, column=None, /)
func (*cursor) setOutputSize(_, _ object.Value) {}
