import os
import time

from support import raises

os.environ["TZ"] = "AEST-10AEDT-11,M10.5.0,M3.5.0"
time.tzset()
assert (time.timezone, time.altzone, time.tzname) == (-36000, -39600, ("AEST", "AEDT"))

summer = time.localtime(1040774400)
assert tuple(summer) == (2002, 12, 25, 11, 0, 0, 2, 359, 1)
assert time.strftime("%F %T %Z%z é", summer) == "2002-12-25 11:00:00 AEDT+1100 é"
assert time.mktime(summer) == 1040774400
assert tuple(time.gmtime(-0.5))[:6] == (1969, 12, 31, 23, 59, 59)

with raises(ValueError, "month out of range"):
    time.asctime((2000, 13, 1, 0, 0, 0, 0, 1, 0))
with raises(OverflowError):
    time.gmtime(1e200)
with raises(ValueError, "sleep length must be non-negative"):
    time.sleep(-1)
