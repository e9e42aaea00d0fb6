import _warnings
import io
import sys

from support import raises

# Before the warnings module is imported, the default filters apply.
sys.stderr = shown = io.StringIO()
for _ in range(2):
    _warnings.warn("twice")
_warnings.warn("hidden", ResourceWarning)
sys.stderr = sys.__stderr__
assert shown.getvalue() == f'{__file__}:10: UserWarning: twice\n  _warnings.warn("twice")\n'

import warnings  # noqa: E402


def count(action):
    with warnings.catch_warnings(record=True, action=action) as log:
        for _ in range(2):
            warnings.warn(action)
            warnings.warn(action)
    return len(log)


assert [count(action) for action in ("ignore", "once", "module", "default", "always")] == [0, 1, 1, 2, 4]


def deprecated():
    warnings.warn("old", DeprecationWarning, stacklevel=2)


with warnings.catch_warnings(record=True, action="always") as log:
    deprecated()
    assert log[0].lineno == sys._getframe().f_lineno - 1
    warnings.filterwarnings("error", "o.d", module="__main__")
    with raises(DeprecationWarning, "old"):
        deprecated()
with raises(TypeError):
    warnings.warn("text", int)
