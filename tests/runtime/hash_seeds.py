import os
import subprocess
import sys

PROGRAM = """
from _datetime import date, datetime, time
print(*map(hash, ['abc', b'abc', date(2000, 1, 2), datetime(2000, 1, 2, 3), time(4)]))
"""


def hashes(seed):
    return subprocess.check_output([sys.executable, "-c", PROGRAM], env=os.environ | {"PYTHONHASHSEED": seed}).split()


first = hashes("1")
assert len(first) == 5 and hashes("1") == first
assert all(a != b for a, b in zip(first, hashes("2"), strict=True))
