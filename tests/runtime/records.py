"""Struct sequences and SimpleNamespace."""

import copy
import os
import pickle
import sys
import time
from types import SimpleNamespace

from support import raises

moment = time.struct_time(range(9), {"tm_zone": "UTC"})
assert moment == tuple(range(9)) and (moment.tm_mday, moment.tm_zone, moment.tm_gmtoff) == (2, "UTC", None)
assert pickle.loads(pickle.dumps(moment)).tm_zone == "UTC"
assert copy.replace(moment, tm_year=2000, tm_gmtoff=60).tm_gmtoff == 60
assert repr(os.terminal_size((80, 24))) == "os.terminal_size(columns=80, lines=24)"
assert os.stat_result(range(10)).st_mtime == 8
with raises(TypeError, "time.struct_time() takes an at least 9-sequence (1-sequence given)"):
    time.struct_time([1])
with raises(TypeError, "time.struct_time() got duplicate or unexpected field name(s)"):
    time.struct_time(range(9), {"tm_year": 1})
with raises(TypeError, "cannot create 'sys.flags' instances"):
    type(sys.flags)(sys.flags)
with raises(TypeError):  # it would lack the hidden fields
    tuple.__new__(time.struct_time, ())
with raises(AttributeError):
    moment.tm_year = 1

space = SimpleNamespace({"a": 1}, b=2)
assert space == SimpleNamespace(b=2, a=1) != SimpleNamespace(a=1)
assert vars(copy.replace(space, a=3)) == {"a": 3, "b": 2}
space.me = space
assert repr(space) == "namespace(a=1, b=2, me=namespace(...))"
with raises(TypeError, "keywords must be strings"):
    SimpleNamespace({1: 2})
