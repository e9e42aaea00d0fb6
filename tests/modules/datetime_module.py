"""The native datetime module agrees with the library's Python version on random values."""
import _pydatetime as model
import datetime as native
import pickle
import random

from support import raises


def observe(module, rng):
    def duration():
        return module.timedelta(rng.randint(-9000, 9000), rng.randint(-10**5, 10**5), rng.randint(0, 10**6))

    def moment():
        zone = module.timezone(module.timedelta(minutes=rng.randint(-1400, 1400)))
        return module.datetime(rng.randint(100, 9900), 1, 1, tzinfo=zone) + duration()

    a, b, step = moment(), moment(), duration()
    yield from (a - b, a < b, a.astimezone(b.tzinfo), a.timestamp(), a.toordinal(), tuple(a.isocalendar()), a.ctime())
    yield from (a.date() - step, a.timetz(), a.utctimetuple(), a.strftime("%Y %j %f %z %:z %Z %%"), a.replace(hour=1, day=3))
    yield from (step * 0.37, step / 7, step // 3, divmod(step, duration()), -step, step.total_seconds())
    yield module.datetime.fromisoformat(a.isoformat("_", "milliseconds"))
    yield module.date.fromisoformat(a.strftime("%G-W%V-%u"))
    yield module.datetime.fromtimestamp(rng.uniform(-1e9, 4e9), module.UTC)
    yield a.__reduce_ex__(4)[1][0]


for seed in range(40):
    for got, expected in zip(observe(native, random.Random(seed)), observe(model, random.Random(seed)), strict=True):
        assert (str(got), repr(got)) == (str(expected), repr(expected).replace("_pydatetime", "datetime")), (got, expected)

noon = native.datetime(2024, 2, 29, 12, tzinfo=native.UTC, fold=1)
assert repr(pickle.loads(pickle.dumps(noon))) == repr(noon)
assert hash(noon) == hash(native.datetime.fromisoformat("2024-02-29T13:00+01:00")) and noon != noon.replace(tzinfo=None)
assert native.datetime.fromisoformat("2024-02-29T24:00") == native.datetime(2024, 3, 1)
assert native.timedelta(microseconds=2.5) == native.timedelta(microseconds=1.5) == 2 * native.timedelta.resolution
with raises(ValueError, "day 29 must be in range 1..28 for month 2 in year 2023"):
    noon.replace(year=2023)
with raises(OverflowError, "date value out of range"):
    native.date.max + native.timedelta(1)
with raises(ValueError, "Invalid isoformat string: '12:3'"):
    native.time.fromisoformat("12:3")
