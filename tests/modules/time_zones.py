import io
import os
import pickle
import struct
import tempfile
import zoneinfo
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from support import raises

# A TZif file with one kind of time and no changes, and then a rule.
BLOCK = b"TZif2" + bytes(15) + struct.pack(">6l", 0, 0, 0, 0, 1, 4) + struct.pack(">lbb", -5 * 3600, 0, 0) + b"EST\0"
DATA = BLOCK * 2 + b"\nEST5EDT,M3.2.0,M11.1.0\n"

zone = ZoneInfo.from_file(io.BytesIO(DATA))
summer = datetime(2030, 7, 1, tzinfo=zone)
assert (summer.tzname(), summer.utcoffset(), summer.dst()) == ("EDT", timedelta(hours=-4), timedelta(hours=1))
assert zone.utcoffset(None) is None
first, second = (datetime(2030, 11, 3, hour, 30, tzinfo=UTC).astimezone(zone) for hour in (5, 6))
assert (first.hour, first.fold, first.tzname(), second.hour, second.fold, second.tzname()) == (1, 0, "EDT", 1, 1, "EST")
with raises(ValueError):
    ZoneInfo.from_file(io.BytesIO(BLOCK * 2 + b"\nEST5EDT\n"))

with tempfile.TemporaryDirectory() as folder:
    with open(os.path.join(folder, "East"), "wb") as file:
        file.write(DATA)
    zoneinfo.reset_tzpath([folder])
    east = ZoneInfo("East")
    assert east is ZoneInfo("East") is pickle.loads(pickle.dumps(east)) and east is not ZoneInfo.no_cache("East")
    assert (str(east), repr(east)) == ("East", "zoneinfo.ZoneInfo(key='East')")
    ZoneInfo.clear_cache(only_keys=["East"])
    assert east is not ZoneInfo("East")
