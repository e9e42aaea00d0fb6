"""Attributes of modules."""
import sys

from support import raises

module = type(sys)("made", "Text.")
assert (module.__name__, module.__doc__, module.__spec__, repr(module)) == ("made", "Text.", None, "<module 'made'>")
with raises(AttributeError, "module 'made' has no attribute 'absent'"):
    module.absent
module.__getattr__ = str.upper
module.__dir__ = lambda: ["b", "a"]
assert module.absent == "ABSENT" and dir(module) == ["a", "b"]
module.__annotate__ = lambda format: {"size": int}
assert module.__annotations__ == {"size": int}


class Lazy(type(sys)):
    @property
    def answer(self):
        return 42


module.__class__ = Lazy
assert module.answer == 42 and module.__name__ == "made"
