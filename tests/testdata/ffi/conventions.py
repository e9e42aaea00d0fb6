"""Random signatures, which the C compiler and ctypes must pass alike, in calls and in callbacks.

CPython fails this: it cannot pass unions, bit fields or packed structures by value.
"""

import ctypes as c
import random

from support import c_library

SCALARS = {
    "signed char": c.c_byte, "unsigned short": c.c_ushort, "int": c.c_int, "long": c.c_long,
    "float": c.c_float, "double": c.c_double, "long double": c.c_longdouble, "float _Complex": c.c_float_complex,
    "double _Complex": c.c_double_complex, "long double _Complex": c.c_longdouble_complex,
}
rng = random.Random(1)
names = {kind: name for name, kind in SCALARS.items()}
source = []


def new_type(depth=2):
    if depth == 0 or rng.random() < 0.5:
        return rng.choices(list(SCALARS.values()), [3, 2, 4, 3, 8, 6, 1, 1, 1, 0.3])[0]
    name, base, packed = f"t{len(names)}_{depth}", rng.choice([c.Structure] * 4 + [c.Union]), rng.random() < 0.1
    fields, members = [], ""
    for i in range(rng.randint(1, 3)):
        kind, form = new_type(depth - 1), rng.random()
        members += f"{names[kind]} f{i}"
        if form < 0.15:
            fields.append((f"f{i}", kind * 2))
            members += "[2];"
        elif form < 0.4 and kind is c.c_int and not packed:
            fields.append((f"f{i}", kind, 9))
            members += ":9;"
        else:
            fields.append((f"f{i}", kind))
            members += ";"
    layout = {"_pack_": 1, "_layout_": "ms"} if packed else {}
    kind = type(name, (base,), {**layout, "_fields_": fields})
    names[kind] = name
    source.append(f"typedef {'struct' if base is c.Structure else 'union'} {'__attribute__((packed))' * packed} {{{members}}} {name};")
    return kind


def fields_of(kind):
    return kind._fields_[:1] if issubclass(kind, c.Union) else kind._fields_


def new_value(kind):
    if issubclass(kind, c.Array):
        return kind(*[new_value(kind._type_) for _ in range(2)])
    if issubclass(kind, (c.Structure, c.Union)):
        return kind(*[new_value(field[1]) for field in fields_of(kind)])
    n = rng.randint(0 if kind is c.c_ushort else -100, 100)
    return complex(n, 1 - n) if kind._type_ in "FDG" else n / 4 if kind._type_ in "fdg" else n


def plain(value):
    if isinstance(value, c.Array):
        return [plain(item) for item in value]
    if isinstance(value, (c.Structure, c.Union)):
        return [plain(getattr(value, field[0])) for field in fields_of(type(value))]
    return value


# Each function keeps its arguments where they can be seen, passes them to a callback, and returns one of them.
signatures = [[new_type() for _ in range(rng.randint(1, 14))] for _ in range(150)]
for n, kinds in enumerate(signatures):
    types, args = [names[kind] for kind in kinds], [f"a{i}" for i in range(len(kinds))]
    source += [f"{name} seen{n}_{arg};" for name, arg in zip(types, args)]
    source.append(f"""
        {types[0]} (*next{n})({", ".join(types)}), reply{n};
        {types[-1]} call{n}({", ".join(map(" ".join, zip(types, args)))}) {{
            {"".join(f"seen{n}_{arg} = {arg};" for arg in args)}
            if (next{n}) reply{n} = next{n}({", ".join(args)});
            return {args[-1]};
        }}""")
lib = c_library("\n".join(source))


def read(kind, name):
    return plain(c.pointer(kind.in_dll(lib, name))[0])


received = []
for n, kinds in enumerate(signatures):
    values = [new_value(kind) for kind in kinds]
    want = [plain(value) for value in values]
    function = c.CFUNCTYPE(kinds[-1], *kinds)((f"call{n}", lib))
    if calls_back := kinds[0] in SCALARS.values():
        callback = c.CFUNCTYPE(kinds[0], *kinds)(lambda *args: received.append(args) or args[0])
        c.c_void_p.in_dll(lib, f"next{n}").value = c.cast(callback, c.c_void_p).value
    assert plain(function(*values)) == want[-1], n
    assert [read(kind, f"seen{n}_a{i}") for i, kind in enumerate(kinds)] == want, n
    if calls_back:
        assert [plain(arg) for arg in received.pop()] == want and read(kinds[0], f"reply{n}") == want[0], n
