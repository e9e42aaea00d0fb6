import sqlite3
import threading
from contextlib import closing

from support import raises

db = sqlite3.connect(":memory:", detect_types=sqlite3.PARSE_DECLTYPES, check_same_thread=False)
db.execute("CREATE TABLE item (name TEXT UNIQUE, size, tags words)")
sqlite3.register_adapter(list, " ".join)
sqlite3.register_converter("words", lambda data: data.decode().split())
rows = [("é", 2**62, ["a", "b"]), ("b", 1.5, None), ("c", b"", None)]
assert db.executemany("INSERT INTO item VALUES (?, ?, ?)", rows).rowcount == 3 and db.in_transaction
db.commit()
assert db.execute("SELECT * FROM item").fetchall() == rows

with raises(sqlite3.IntegrityError, "UNIQUE constraint failed: item.name") as caught, db:
    db.execute("DELETE FROM item WHERE name = :name", {"name": "b"})
    db.execute("INSERT INTO item (name) VALUES ('c')")
assert caught.exception.sqlite_errorname == "SQLITE_CONSTRAINT_UNIQUE"
assert db.execute("SELECT count(*) FROM item").fetchone() == (3,)
with raises(sqlite3.ProgrammingError, "You can only execute one statement at a time."):
    db.execute("SELECT 1; SELECT 2")


class Product:
    total = 1

    def step(self, n):
        self.total *= n

    def inverse(self, n):
        self.total //= n

    def value(self):
        return self.total

    finalize = value


db.create_function("half", 1, lambda n: n / 2)
db.create_window_function("product", 1, Product)
db.create_collation("backwards", lambda a, b: (a < b) - (a > b))
numbers = "(SELECT 2 AS n UNION SELECT 3 UNION SELECT 4)"
assert db.execute(f"SELECT half(product(n)) FROM {numbers}").fetchone() == (12.0,)
assert db.execute(f"SELECT product(n) OVER (ORDER BY n ROWS 1 PRECEDING) FROM {numbers}").fetchall() == [(2,), (6,), (12,)]
with raises(sqlite3.OperationalError, "user-defined function raised exception"):
    db.execute("SELECT half('text')")

cursor = db.cursor()
cursor.row_factory = sqlite3.Row
row = cursor.execute("SELECT name FROM item ORDER BY name COLLATE backwards").fetchone()
assert (row["NAME"], row.keys()) == ("é", ["name"])
cursor.close()

db.set_progress_handler(lambda: db.interrupt(), 10_000)
with raises(sqlite3.OperationalError, "interrupted"):
    db.execute("WITH RECURSIVE forever AS (SELECT 1 UNION ALL SELECT 1 FROM forever) SELECT count(*) FROM forever")
db.set_progress_handler(None, 0)

db.execute("CREATE TABLE log (data)")
threads = [threading.Thread(target=db.executemany, args=("INSERT INTO log VALUES (?)", [(b"abc",)] * 100)) for _ in range(4)]
db.execute("BEGIN")
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
with db, db.blobopen("log", "data", 400) as blob:
    blob[::2], blob[1:1] = b"AC", b""
    assert blob.read() == b"AbC"

with closing(sqlite3.connect(":memory:")) as copy, closing(sqlite3.connect(":memory:")) as second:
    db.backup(copy)
    second.deserialize(copy.serialize())
    assert second.execute("SELECT count(*) FROM log").fetchone() == (400,)
db.close()
with raises(sqlite3.ProgrammingError, "Cannot operate on a closed database."):
    db.execute("SELECT 1")

assert sqlite3.complete_statement("SELECT ';'; -- done\n") and not sqlite3.complete_statement("SELECT ';")
trigger = "CREATE TEMP TRIGGER t AFTER DELETE ON a BEGIN SELECT 1;"
assert not sqlite3.complete_statement(trigger) and sqlite3.complete_statement(trigger + " END;")

indexes = sqlite3.connect(":memory:")
indexes.executescript("""create virtual table notes using fts5(body); insert into notes values ('a quick fox'), ('a slow dog');
                         create virtual table boxes using rtree(id, low, high); insert into boxes values (1, 0, 5), (2, 4, 9)""")
assert indexes.execute("select body from notes where notes match 'fox'").fetchall() == [("a quick fox",)]
assert indexes.execute("select id from boxes where low <= 7 and high >= 7").fetchall() == [(2,)]
indexes.close()

# A cached statement notices a new schema, serves one cursor at a time, and leaves its rows to be fetched in any way.
with closing(sqlite3.connect(":memory:", cached_statements=1)) as cached:
    cached.execute("create table t (a)")
    cached.executemany("insert into t values (?)", [(i,) for i in range(300)])
    first, second = cached.execute("select * from t"), cached.execute("select * from t")
    assert [first.fetchone(), *first.fetchmany(200), next(first), *first.fetchall()] == list(second) == [(i,) for i in range(300)]
    assert cached.execute("select * from t").description[0][0] == "a"
    elsewhere = cached.cursor().executescript("alter table t add column b")
    assert [column[0] for column in elsewhere.execute("select * from t").description] == ["a", "b"]
with raises(sqlite3.ProgrammingError):
    elsewhere.fetchone()
