package sqlite

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"weak"

	"github.com/ncruces/go-sqlite3"
	"github.com/krait/krait/internal/object"
)

// A statement is prepared SQL. Its session's cache lends it to one cursor at a time.
type statement struct {
	*sqlite3.Stmt
	sql           string
	modifies      bool     // it is an INSERT, UPDATE, DELETE or REPLACE
	names         []string // of the placeholders; empty for one without
	reader        weak.Pointer[cursor]
	inUse, cached bool

	// description is that of a cursor without converters, as of so many recompilations.
	description  object.Value
	compilations int
}

// prepare returns nil for SQL that holds no statement.
func (s *session) prepare(sql string) (*statement, error) {
	if st := s.cache[sql]; st != nil && !st.inUse {
		st.inUse = true
		return st, nil
	}
	if len(sql) > s.db.Limit(sqlite3.LIMIT_SQL_LENGTH, -1) {
		return nil, dataError.Errorf("query string is too large")
	}
	if strings.Contains(sql, "\x00") {
		return nil, programmingError.Errorf("the query contains a null character")
	}
	stmt, tail, err := s.db.Prepare(sql)
	if stmt == nil {
		return nil, err
	}
	if next, _ := nextToken(tail); next != "" {
		return nil, cmp.Or[error](stmt.Close(), programmingError.Errorf("You can only execute one statement at a time."))
	}
	verb, _ := nextToken(sql)
	st := &statement{Stmt: stmt, sql: sql, modifies: slices.Contains([]string{"INSERT", "UPDATE", "DELETE", "REPLACE"}, strings.ToUpper(verb))}
	for i := range stmt.BindCount() {
		st.names = append(st.names, stmt.BindName(i+1))
	}
	st.inUse = true
	s.keep(st)
	return st, nil
}

// keep puts a statement in the cache, if need be in the place of any idle one.
func (s *session) keep(st *statement) {
	if s.cache[st.sql] != nil {
		return
	}
	for sql, victim := range s.cache {
		if len(s.cache) < s.cacheSize {
			break
		} else if !victim.inUse {
			_ = victim.Close()
			delete(s.cache, sql)
		}
	}
	if st.cached = len(s.cache) < s.cacheSize; st.cached {
		s.cache[st.sql] = st
	}
}

// lend records that a cursor is reading a statement's rows.
func (s *session) lend(st *statement, reader *cursor) {
	st.reader, s.active = weak.Make(reader), append(s.active, st)
}

// release resets a statement and keeps it for the next use of its SQL.
func (s *session) release(st *statement) {
	if i := slices.Index(s.active, st); i >= 0 {
		s.active = slices.Delete(s.active, i, i+1)
	}
	quietly(st.Reset)
	if st.inUse = false; !st.cached {
		_ = st.Close()
	}
}

// start takes a statement's first step, and reports whether that gave a row.
func (st *statement) start(t *object.Thread) (bool, error) {
	hasRow := st.Step()
	if err := st.Err(); err != nil && errors.Is(err, sqlite3.LOCKED) && releaseAbandoned(t) {
		_ = st.Reset()
		hasRow = st.Step()
	}
	return hasRow, st.Err()
}

// bind gives the placeholders their values, from a sequence or a dict.
func (st *statement) bind(t *object.Thread, parameters object.Value) (err error) {
	count, byName := len(st.names), parameters.Kind() == object.KindDict
	var items []object.Value
	if parameters.Is(object.TupleType) {
		items = object.Cast[object.Tuple](parameters).Items()
	}
	if !byName && (items == nil || len(items) != count) {
		if !parameters.IsSequence() {
			return programmingError.Errorf("parameters are of unsupported type")
		}
		given, err := t.Len(parameters)
		if err != nil {
			return err
		}
		if given != count {
			return programmingError.Errorf("Incorrect number of bindings supplied. The current statement uses %d, and there are %d supplied.", count, given)
		}
	}
	for i := 1; i <= count; i++ {
		var value object.Value
		switch name := st.names[i-1]; {
		case byName && name == "":
			return programmingError.Errorf("Binding %d has no name, but you supplied a dictionary (which has only names).", i)
		case byName:
			if value, err = t.LookupItem(parameters, object.Intern(name[1:]).Value()); value.IsNull() && err == nil {
				return programmingError.Errorf("You did not supply a value for binding parameter %s.", name)
			}
		case name != "" && name[0] != '?':
			return programmingError.Errorf("Binding %d ('%s') is a named parameter, but you supplied a sequence which requires nameless (qmark) placeholders.", i, name)
		case items != nil:
			value = items[i-1]
		default:
			value, err = t.GetItem(parameters, object.Int(i-1))
		}
		if err == nil {
			err = st.bindValue(t, i, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (st *statement) bindValue(t *object.Thread, i int, v object.Value) (err error) {
	if !isBasic(v.Type()) || state.Of(t).adaptsBasicTypes.Load() {
		if v, err = adapt(t, v, object.Null, v); err != nil {
			return err
		}
	}
	switch stored, err := storable(t, v); {
	case err != nil:
		return err
	case stored.kind == sqlite3.NULL:
		return st.BindNull(i)
	case stored.kind == sqlite3.INTEGER:
		return st.BindInt64(i, stored.integer)
	case stored.kind == sqlite3.FLOAT:
		return st.BindFloat(i, stored.real)
	case stored.kind == sqlite3.TEXT:
		return st.BindText(i, stored.text)
	case stored.kind == sqlite3.BLOB:
		return st.BindBlob(i, stored.blob)
	}
	return programmingError.Errorf("Error binding parameter %d: type '%s' is not supported", i, v.TypeName())
}

func isWordByte(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// nextToken skips spaces and comments, and returns a word, a quoted piece or one character.
// At the end of the SQL it returns "".
func nextToken(sql string) (token, rest string) {
	for {
		sql = strings.TrimLeft(sql, " \t\n\r\f")
		switch {
		case sql == "":
			return "", ""
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
			continue
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
			continue
		}
		end := 1
		if opener := strings.IndexByte("'\"`[", sql[0]); opener >= 0 {
			_, after, _ := strings.Cut(sql[1:], "'\"`]"[opener:opener+1])
			end = len(sql) - len(after)
		}
		for isWordByte(sql[0]) && end < len(sql) && isWordByte(sql[end]) {
			end++
		}
		return sql[:end], sql[end:]
	}
}

// isComplete tells whether SQL ends with the semicolon that ends a statement.
//
//py:function _sqlite3.complete_statement(statement)
func isComplete(sql string) bool {
	var current []string // the tokens of the last statement
	complete := false
	for token, rest := nextToken(sql); token != ""; token, rest = nextToken(rest) {
		// The body of a trigger has semicolons of its own, and ends with "; END;".
		n := len(current)
		complete = token == ";" && (!definesTrigger(current) || current[n-2] == ";" && current[n-1] == "END")
		if current = append(current, strings.ToUpper(token)); complete {
			current = current[:0]
		}
	}
	return complete
}

func definesTrigger(tokens []string) bool {
	for _, expected := range [...][]string{{"EXPLAIN"}, {"CREATE"}, {"TEMP", "TEMPORARY"}} {
		if len(tokens) > 0 && slices.Contains(expected, tokens[0]) {
			tokens = tokens[1:]
		} else if expected[0] == "CREATE" {
			return false
		}
	}
	return len(tokens) > 0 && tokens[0] == "TRIGGER"
}
