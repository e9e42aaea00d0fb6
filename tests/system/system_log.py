"""Nothing is sent: the mask hides every message."""
import syslog

from support import raises

assert (syslog.LOG_WARNING, syslog.LOG_PERROR, syslog.LOG_CRON, syslog.LOG_LOCAL7) == (4, 32, 72, 184)
assert (syslog.LOG_MASK(syslog.LOG_ERR), syslog.LOG_UPTO(syslog.LOG_ERR)) == (8, 15)
assert syslog.setlogmask(syslog.LOG_MASK(syslog.LOG_EMERG)) == 255
syslog.openlog("test", syslog.LOG_PID, syslog.LOG_LOCAL0)
syslog.syslog(syslog.LOG_DEBUG, "hidden")
syslog.closelog()
assert syslog.setlogmask(0) == syslog.setlogmask(0) == 1
with raises(ValueError, "embedded null character"):
    syslog.syslog("a\0b")
with raises(TypeError, "syslog.syslog requires 1 to 2 arguments"):
    syslog.syslog()
