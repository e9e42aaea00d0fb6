package randomprog

// prelude has the classes and functions that every program may use.
const prelude = `import math, sys
from collections import namedtuple
from contextlib import contextmanager, suppress
from functools import partial, reduce
LIMIT = 7
counter = 0
class Point:
    scale = 2
    def __init__(self, x, y=1):
        self.x = x
        self.y = y
    def moved(self, by):
        return Point(self.x + by, self.y)
    def weight(self):
        return self.x * self.scale - self.y
    @property
    def total(self):
        return self.x + self.y
    def __add__(self, other):
        return Point(self.x + other.x, self.y - other.y)
    def __repr__(self):
        return f"P({self.x!r}, {self.y!r})"
class Heavy(Point):
    def __init__(self, x, y=2):
        self.z = 0
        super().__init__(x, y)
    def weight(self):
        return super().weight() + 1
class Note:
    def __init__(self, log):
        self.log = log
    def __enter__(self):
        return len(self.log)
    def __exit__(self, kind, error, traceback):
        self.log.append(0 if kind is None else 1)
        return kind is IndexError
def blend(a, b=3, *, k=1):
    return (a + b) * k
def countdown(n, total=0):
    return total if n <= 0 else countdown(n - 1, total + n)
def upto(n):
    for i in range(n):
        if i != 2:
            yield i * i
def peek(name):
    return sys._getframe(1).f_locals.get(name)
def lines(error):
    found, tb = [], error.__traceback__
    while tb:
        frame, following = tb.tb_frame, tb.tb_next
        numbers = {name: value for name, value in frame.f_locals.items() if type(value) is int}
        found.append((frame.f_code.co_name, tb.tb_lineno, numbers, following and following.tb_frame.f_back is frame))
        tb = following
    return found, type(error.__context__), type(error.__cause__), error.__suppress_context__
class Refused(ValueError):
    def __init__(self, n):
        super().__init__("refused", n)
        self.n = n
def checked(n):
    rest = n % 5
    if rest == 0:
        raise Refused(rest)
    if rest == 1:
        raise LookupError
    return n
def tolerant(table, key):
    try:
        return table[key]
    except KeyError:
        return -1
def translated(n):
    try:
        return checked(n)
    except Refused as error:
        raise OverflowError(error.n) from error
    finally:
        n = None
def again():
    raise
@contextmanager
def noted(log):
    try:
        yield len(log)
    except Refused:
        log.append(2)
    finally:
        log.append(3)
def careful(n):
    for i in range(n):
        try:
            yield checked(i + n)
        except LookupError:
            yield type(sys.exception()) is LookupError
def relay(n):
    return (yield from upto(n))
def collatz(n, steps):
    if n < 2 or steps > 12:
        return checked(steps) if n != 1 else sys._getframe(min(steps, 2)).f_locals.get("n", 0)
    if n % 2:
        tripled = 3 * n
        return collatz(tripled + 1, steps + 1)
    return collatz(steps=steps + LIMIT % 2 + 1, n=n // 2)
def spiral(start, turns, widths):
    def turn(n, total, scale=3):
        if n <= 0:
            return checked(total) + sys._getframe(min(max(turns, 0), 2)).f_locals["total"]
        width = widths[n % len(widths)]
        return turn(n - 1, (total * scale + start + width) % 2**64, scale)
    return turn(turns, 0)
def doubled(function):
    def wrapper(*args, **kwargs):
        wrapper.calls += 1
        return 2 * function(*args, **{"k": 2, **kwargs})
    wrapper.calls = 0
    return wrapper
twice = doubled(blend)
class Stepper:
    def __init__(self, n):
        object.__setattr__(self, "left", int(n))
    def __setattr__(self, name, value):
        object.__setattr__(self, name, value % 11)
    def __getattr__(self, name):
        return len(name) + self.left
    def __iter__(self):
        return self
    def __next__(self):
        if not self.left > 0:
            raise StopIteration
        self.left -= 1
        return checked(self.left) if self.left > 4 else self.left
    def __len__(self):
        return self.left - 1
    def __contains__(self, n):
        return n % 3 and n > self.left
    def __iadd__(self, n):
        self.left = n
        return self if n % 4 else NotImplemented
Span = namedtuple("Span", "low high")
class Level:
    __slots__ = ("n",)
    def __init__(self, n):
        object.__setattr__(self, "n", n % 4)
    def __eq__(self, other):
        return NotImplemented if self.n == 3 else self.n and self.n == other.n
def classify(subject):
    match subject:
        case Heavy(x=0 | 1 as x) | Point(x=x, y=2):
            return x
        case int(n) if n > 3:
            return n
        case (first, *_):
            return first
    return -1
def added(*values):
    total = 0
    for value in values:
        total += value
    return total
`
