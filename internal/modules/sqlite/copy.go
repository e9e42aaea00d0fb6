package sqlite

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/serdes"
	"github.com/ncruces/go-sqlite3/vfs/memdb"
	"github.com/krait/krait/internal/object"
)

// throughMemory gives use the URI of a temporary database with the given content. Connections are
// separate instances of SQLite, so this is how data passes between them.
func throughMemory(content []byte, use func(uri string) error) error {
	name := "transfer/" + rand.Text()
	memdb.Create(name, content)
	defer memdb.Delete(name)
	return use(memoryURI(name))
}

// backup copies a database into another connection. After each batch of pages it calls progress
// with SQLite's status and the numbers of pages remaining and in all.
//
//py:method Connection.backup(target, *, pages=-1, progress=None, name=?, sleep=0.25)
func (c *connection) backup(t *object.Thread, target *connection, pages int32, progress object.Value, name identifier, sleep float64) error {
	err := target.use(t, func(s *session) error {
		if s.inTransaction() {
			return operationalError.Errorf("destination database is in use")
		}
		return nil
	})
	switch {
	case target == c:
		return object.ValueError.Errorf("target cannot be the same connection instance")
	case err != nil:
		return err
	case !progress.IsAbsent() && !progress.IsCallable():
		return object.TypeError.Errorf("progress argument must be a callable")
	}
	return throughMemory(nil, func(uri string) error {
		err := c.use(t, func(s *session) error {
			job, err := s.db.BackupInit(name.schema(), uri)
			if err != nil {
				return err
			}
			return cmp.Or(copyPages(t, job, cmp.Or(int(pages), -1), progress, sleep), job.Close())
		})
		if err != nil {
			return err
		}
		return target.use(t, func(s *session) error { return s.db.Restore("main", uri) })
	})
}

func copyPages(t *object.Thread, job *sqlite3.Backup, pages int, progress object.Value, sleep float64) error {
	const statusDone = 101
	for {
		done, err := job.Step(pages)
		status, _ := codeOf(err)
		if done {
			status = statusDone
		}
		if !progress.IsAbsent() {
			if _, err := t.Call(progress, object.Int(int(status)), object.Int(job.Remaining()), object.Int(job.PageCount())); err != nil {
				return err
			}
		}
		if errors.Is(err, sqlite3.BUSY) || errors.Is(err, sqlite3.LOCKED) {
			t.Blocking(func() { _ = t.Waker.Sleep(time.Duration(sleep * float64(time.Second))) }) // the next step polls
		} else if done || err != nil {
			return err
		}
	}
}

// serialize returns the bytes that a file with the database would hold.
//
//py:method Connection.serialize(*, name=?)
func (c *connection) serialize(t *object.Thread, name identifier) (data []byte, err error) {
	err = c.use(t, func(s *session) (err error) {
		// An interruption before the copy starts would leave the library's next one waiting for ever.
		s.uninterruptible = true
		defer func() { s.uninterruptible = false }()
		data, err = serdes.Serialize(s.db, name.schema())
		return err
	})
	return data, err
}

// deserialize replaces an in-memory database with what serialize returned.
//
//py:method Connection.deserialize(data, /, *, name=?)
func (c *connection) deserialize(t *object.Thread, data []byte, name identifier) error {
	return c.use(t, func(s *session) error {
		// SQLite's own function would leave the file alone, whereas a restore overwrites it.
		if s.db.Filename(name.schema()).String() != "" {
			return notSupportedError.Errorf("can only deserialize into an in-memory database")
		}
		if len(data) > 0 && !bytes.HasPrefix(data, []byte("SQLite format 3\x00")) {
			return sqlite3.NOTADB
		}
		return throughMemory(bytes.Clone(data), func(uri string) error { return s.db.Restore(name.schema(), uri) })
	})
}
