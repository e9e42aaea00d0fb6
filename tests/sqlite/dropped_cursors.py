"""A cursor that is dropped before its last row must not hold up commits or pin an old view."""

import os
import sqlite3
import tempfile
from contextlib import closing

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "data.db")
    with closing(sqlite3.connect(path, autocommit=True)) as one, closing(sqlite3.connect(path, autocommit=True)) as other:
        one.execute("PRAGMA synchronous = OFF")
        other.execute("PRAGMA synchronous = OFF")
        one.execute("PRAGMA journal_mode = WAL")
        one.execute("CREATE TABLE number (n)")
        one.execute("INSERT INTO number VALUES (1), (2), (3) RETURNING n")
        assert other.execute("SELECT n FROM number").fetchone() == (1,)
        one.execute("INSERT INTO number VALUES (4)")
        assert other.execute("SELECT count(*) FROM number").fetchone() == (4,)
        other.execute("DROP TABLE number")

name = "file:scratch?mode=memory&cache=shared"
with closing(sqlite3.connect(name, uri=True)) as one, closing(sqlite3.connect(name, uri=True)) as other:
    one.executescript("CREATE TABLE number (n); INSERT INTO number VALUES (7)")
    assert other.execute("SELECT n FROM number").fetchall() == [(7,)]
