package sqlite

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// A session is an open database. It is apart from the Connection because SQLite's callbacks point
// at it, which would keep a Connection from ever being finalised.
type session struct {
	db      *sqlite3.Conn // nil once closed
	timeout time.Duration

	lock  sync.Mutex
	owner atomic.Pointer[object.Thread] // the thread inside run
	depth int                           // of calls to run, which nest in callbacks

	interrupted     atomic.Bool
	uninterruptible bool
	pending         error // what a signal handler raised while SQLite was running

	progress                     object.Value
	progressPeriod, progressLeft int

	cache     map[string]*statement
	cacheSize int
	active    []*statement // those that cursors are reading
	blobs     []*sqlite3.Blob
}

// maxMemory bounds one connection, including the whole of an in-memory database.
const maxMemory = 2 << 30

// resolve gives the name under which the library finds the database that SQLite itself would.
func resolve(name string, isURI bool) string {
	if !strings.HasPrefix(name, "file:") {
		return name
	}
	if !isURI {
		return "./" + name
	}
	// Connections have no shared cache, but a special file system lets them share a database in memory.
	path, query, _ := strings.Cut(strings.TrimPrefix(name, "file:"), "?")
	if options, _ := url.ParseQuery(query); options.Get("cache") == "shared" && (options.Get("mode") == "memory" || path == ":memory:") {
		return memoryURI("shared/" + path)
	}
	return name
}

func memoryURI(name string) string { return "file:/" + name + "?vfs=memdb" }

func openSession(t *object.Thread, name string, timeout time.Duration, cacheSize int) (*session, error) {
	if err := t.Interp.Host.Require(host.Files); err != nil {
		return nil, err
	}
	t.Interp.Host.FlushDirty()
	limit := min(cmp.Or(t.Interp.Limits.Memory, maxMemory), maxMemory)
	db, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), int64(limit)), name)
	if err != nil {
		return nil, exception(t, err)
	}
	s := &session{db: db, timeout: timeout, cacheSize: cacheSize, cache: map[string]*statement{}}
	if err := s.configure(); err != nil {
		return nil, exception(t, errors.Join(err, db.Close()))
	}
	shared := state.Of(t)
	shared.sessionsLock.Lock()
	defer shared.sessionsLock.Unlock()
	if len(shared.sessions) == cap(shared.sessions) {
		shared.sessions = slices.DeleteFunc(shared.sessions, func(p weak.Pointer[session]) bool { return p.Value() == nil })
	}
	shared.sessions = append(shared.sessions, weak.Make(s))
	return s, nil
}

// configure restores the defaults of a stock SQLite, which this build makes stricter.
func (s *session) configure() error {
	for option, enable := range map[sqlite3.DBConfig]bool{
		sqlite3.DBCONFIG_ENABLE_FKEY: false, sqlite3.DBCONFIG_DQS_DDL: true, sqlite3.DBCONFIG_DQS_DML: true, sqlite3.DBCONFIG_TRUSTED_SCHEMA: true,
	} {
		if _, err := s.db.Config(option, enable); err != nil {
			return err
		}
	}
	err := cmp.Or(s.db.Exec("PRAGMA recursive_triggers=OFF"), s.db.BusyHandler(s.waitForLock), fts5.Register(s.db), rtree.Register(s.db))
	s.db.SetInterrupt(checkpoint{context.Background(), s})
	return err
}

// run gives work the database to itself, and turns what it returns into an exception.
func (s *session) run(t *object.Thread, work func() error) (err error) {
	if s.owner.Load() != t {
		if !s.lock.TryLock() {
			t.Blocking(s.lock.Lock)
		}
		s.owner.Store(t)
		if s.interrupted.Load() {
			s.interrupted.Store(false)
		}
	}
	s.depth++
	defer func() {
		err, s.pending = cmp.Or(s.pending, err), nil
		if s.depth--; s.depth == 0 {
			s.owner.Store(nil)
			s.lock.Unlock()
		}
		if ranOutOfMemory(recover()) {
			err = object.NewError(object.MemoryError)
		}
	}()
	if s.db == nil {
		return programmingError.Errorf("Cannot operate on a closed database.")
	}
	return exception(t, work())
}

// ranOutOfMemory recognises the panic with which the library says that SQLite's memory is full, and
// resumes any other.
func ranOutOfMemory(recovered any) bool {
	if cause, ok := recovered.(error); recovered != nil && (!ok || cause.Error() != sqlite3.NOMEM.Error()) {
		panic(recovered)
	}
	return recovered != nil
}

// quietly resets or closes something, which can only repeat an error that has been reported.
func quietly(finish func() error) {
	defer func() { ranOutOfMemory(recover()) }()
	_ = finish()
}

// A checkpoint is the context whose Err the library calls before each step, and after every
// checkpointPeriod instructions of SQLite's machine.
type checkpoint struct {
	context.Context
	s *session
}

const checkpointPeriod = 1000

func (c checkpoint) Err() error {
	s, t := c.s, c.s.owner.Load()
	if s.uninterruptible {
		return nil
	}
	if s.pending == nil && t.IsPoked() {
		s.pending = t.Poll()
	}
	if s.pending != nil || s.interrupted.Load() || s.progressWantsStop(t) {
		return context.Canceled
	}
	return nil
}

func (s *session) progressWantsStop(t *object.Thread) bool {
	handler := s.progress
	if s.progressLeft -= checkpointPeriod; handler.IsNull() || s.progressLeft > 0 {
		return false
	}
	s.progressLeft = s.progressPeriod
	result, err := t.Call(handler)
	stop := true
	if err == nil {
		stop, err = t.Truth(result)
	}
	reportCallbackError(t, err, handler)
	return stop || err != nil
}

// waitForLock reports whether to try again for a lock that another connection holds.
func (s *session) waitForLock(_ context.Context, attempts int) bool {
	const pause, attemptsBeforeCollecting = 2 * time.Millisecond, 10
	t := s.owner.Load()
	waited := time.Duration(attempts)*pause >= s.timeout
	if attempts == attemptsBeforeCollecting || waited && attempts < attemptsBeforeCollecting {
		if releaseAbandoned(t) {
			return true
		}
	}
	if !waited {
		t.Blocking(func() { time.Sleep(pause) })
	}
	return !waited
}

// releaseAbandoned frees the locks of queries whose cursors were dropped before their last row,
// which reference counting would have done at once. It reports whether there were any.
func releaseAbandoned(t *object.Thread) (released bool) {
	shared := state.Of(t)
	shared.sessionsLock.Lock()
	sessions := slices.Clone(shared.sessions)
	shared.sessionsLock.Unlock()
	collect := sync.OnceFunc(runtime.GC)
	for _, pointer := range sessions {
		s := pointer.Value()
		if s == nil {
			continue
		}
		mine := s.owner.Load() == t
		if !mine && !s.lock.TryLock() {
			continue
		}
		// Resetting a statement can finish a Python aggregate, which needs to know its thread.
		if s.owner.Store(t); len(s.active) > 0 {
			s.depth++
			collect()
			released = s.reap() || released
			s.depth--
		}
		if !mine {
			s.owner.Store(nil)
			s.lock.Unlock()
		}
	}
	return released
}

// reap releases the statements of cursors that the collector has freed.
func (s *session) reap() (released bool) {
	for _, st := range slices.Clone(s.active) {
		if st.reader.Value() == nil {
			s.release(st)
			released = true
		}
	}
	return released
}

func (s *session) inTransaction() bool { return !s.db.GetAutocommit() }

// script runs statements for their effects.
func (s *session) script(sql string) error {
	for sql != "" {
		stmt, tail, err := s.db.Prepare(sql)
		if stmt == nil {
			return err
		}
		for stmt.Step() {
		}
		if err := cmp.Or(stmt.Err(), stmt.Close()); err != nil {
			return err
		}
		sql = tail
	}
	return nil
}

// close rolls back what is not committed.
func (s *session) close() error {
	if s.depth > 1 {
		return programmingError.Errorf("Cannot close the database from inside one of its callbacks.")
	}
	db := s.db
	for _, blob := range s.blobs {
		quietly(blob.Close)
	}
	for _, stmt := range slices.Collect(db.Stmts()) {
		quietly(stmt.Close)
	}
	s.db, s.cache, s.active, s.blobs = nil, nil, nil, nil
	return db.Close()
}
