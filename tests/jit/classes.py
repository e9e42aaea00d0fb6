"""Construction, isinstance, descriptors and keys with a __hash__, run hot and then surprised."""
import abc
import dataclasses
import enum
import functools
from collections import defaultdict

from support import raises

HOT = 3000


class Colour(enum.Enum):
    RED = 1
    GREEN = 2


@dataclasses.dataclass(frozen=True)
class Key:
    part: object


def use_key(key, table, counts, members):
    table[key] = table.get(key, 0) + 1
    counts[key] += 1
    members.add(key)
    return table[key], key in table, key in members, key not in members


def check_keys():
    table, counts, members = {}, defaultdict(int), set()
    for i in range(HOT):
        assert use_key(Colour(i % 2 + 1), table, counts, members) == (i // 2 + 1, True, True, False)
        assert use_key(Key(i % 3), table, counts, members) == (i // 3 + 1, True, True, False)
    assert table == counts and members == set(table) and len(members) == 5
    with raises(TypeError, "cannot use 'Key' as a dict key (unhashable type: 'list')"):
        use_key(Key([]), table, counts, members)
    with raises(ValueError, "3 is not a valid Colour"):
        Colour(3)


class Odd:
    def __init__(self, result):
        self.result = result

    def __hash__(self):
        if self.result is None:
            raise TypeError("no hash")
        return self.result


def check_failing_hashes():
    table = {}
    for i in range(HOT):
        key = Odd([-1, 2**70, 5, None, "x"][i % 5 if i > HOT // 2 else 2])
        try:
            table[key]
        except KeyError as error:
            assert error.args == (key,) and isinstance(key.result, int)
        except TypeError as error:
            reason = "no hash" if key.result is None else "__hash__ method should return an integer"
            assert str(error) == f"cannot use 'Odd' as a dict key ({reason})"
        else:
            raise AssertionError


class Scope(dict):
    def __init__(self, parent):
        self.parent = parent


class Bare:
    pass


class Made:
    def __new__(cls, n):
        made = super().__new__(cls)
        made.n = n
        return made

    @classmethod
    def one(cls):
        return cls(1)


class Remade(Made):
    def __new__(cls, n):
        return super().__new__(cls, n + 1)

    @classmethod
    def one(cls):
        return super().one()


def construct(i):
    return Scope(i), Bare(), Remade(i), Remade.one()


def check_construction():
    for i in range(HOT):
        scope, bare, made, one = construct(i)
        assert scope == {} and scope.parent == i and type(bare) is Bare
        assert type(made) is type(one) is Remade and (made.n, one.n) == (i + 1, 2)
    Bare.__init__ = lambda self: setattr(self, "ready", True)
    Made.one = classmethod(lambda cls: cls(5))
    _, bare, _, one = construct(0)
    assert bare.ready and one.n == 6
    Remade.__abstractmethods__ = frozenset({"missing"})
    with raises(TypeError):
        construct(0)


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...


class Square(Shape):
    def area(self):
        return 1


class Root:
    pass


class Other:
    pass


class Pretender:
    __class__ = Root


def classify(v):
    return isinstance(v, Root), isinstance(v, (Other, int)), isinstance(v, Shape)


def check_isinstance():
    classes = [type(f"C{i}", bases, {}) for i, bases in enumerate([(Root,), (Other,), (Root, Other), (Other, Root), (Square,)] * 4)]
    values = [cls() for cls in classes] + [1, 2.5, "x"]
    for i in range(HOT):
        v = values[i % len(values)]
        mro = type(v).__mro__
        assert classify(v) == (Root in mro, Other in mro or int in mro, Shape in mro)
    assert classify(Pretender()) == (True, False, False)
    Shape.register(float)
    assert classify(2.5) == (False, False, True)
    classes[1].__bases__ = (Root,)
    assert classify(values[1]) == (True, False, False)


class Doubled:
    def __set__(self, instance, value):
        instance.stored = 2 * value


class Forgiving:
    doubled = Doubled()

    @property
    def half(self):
        if self.stored % 1000 == 998:
            raise AttributeError("half")
        return self.stored // 2 if self.stored != 5000 else self.absent

    @functools.cached_property
    def first(self):
        return self.stored

    def __getattr__(self, name):
        if name == "half":
            return -1
        raise AttributeError(name)


def check_descriptors():
    kept = Forgiving()
    kept.doubled = 4
    for i in range(HOT):
        fresh = Forgiving()
        fresh.doubled = i
        assert fresh.half == (-1 if i % 500 == 499 or i == 2500 else i)
        assert (kept if i < HOT - 5 else fresh).first == (8 if i < HOT - 5 else 2 * i)


class Refusal(Exception):
    def __init__(self, code):
        self.code = code
        self.code += 1


class Counted(list):
    def append(self, item):
        super().append(item + 1)


class Callable:
    def __call__(self, x, step=1):
        return x + step


increment = Callable()


class Sometimes:
    def __init__(self, n):
        self.n = n

    @property
    def even(self):
        if self.n % 2 and self.n > HOT // 2:
            raise AttributeError
        return -1 // (self.n + 2)


def call_with(function, x):
    return function(x)


def probe(v):
    return hasattr(v, "even"), getattr(v, "even", None)


def check_callables_and_attributes():
    plain, subclassed, counted = [], type("Plain", (list,), {})(), Counted()
    for i in range(HOT):
        call_with(plain.append, i)
        assert increment(i) == i + 1 and int.from_bytes(b"\1") == 1
        error = Refusal(i)
        assert error.code == i + 1 and error.args == (i,)
        assert probe(Sometimes(i)) == ((False, None) if i % 2 and i > HOT // 2 else (True, -1))
    call_with(subclassed.append, 1)
    call_with(counted.append, 1)
    assert (plain, subclassed, counted) == (list(range(HOT)), [1], [2]) and call_with(plain.count, 5) == 1
    assert vars(error) == {"code": HOT}
    with raises(ZeroDivisionError):
        probe(Sometimes(-2))


def gather(items):
    return set(item for item in items), tuple(item for item in items)


def check_gathering():
    for i in range(HOT):
        assert gather([i, 1, "a", i]) == ({i, 1, "a"}, (i, 1, "a", i))
    assert gather([1, Key(2), 3]) == ({1, Key(2), 3}, (1, Key(2), 3)) and gather([]) == (set(), ())
    with raises(TypeError, "cannot use 'list' as a set element (unhashable type: 'list')"):
        gather([1, []])


class Level(enum.IntEnum):
    BELOW = -1
    LOW = 0
    HIGH = 1
    HUGE = 2**64


def rank(level):
    return level == Level.LOW, level < 1, 1 <= level, level in (Level.HIGH, -1), level == Level.HUGE or "ab"[level]


def check_int_enumerations():
    for _ in range(HOT):
        assert rank(Level.LOW) == (True, True, False, False, "a") and rank(Level.HIGH) == (False, False, True, True, "b")
    assert rank(Level.BELOW) == (False, True, False, True, "b") and rank(Level.HUGE) == (False, False, True, False, True)
    Level.__lt__ = lambda self, other: "less"
    assert rank(Level.HIGH)[1] == "less"


check_keys()
check_failing_hashes()
check_construction()
check_isinstance()
check_descriptors()
check_callables_and_attributes()
check_gathering()
check_int_enumerations()
