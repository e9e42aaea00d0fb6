from support import raises

assert "%s|%5s|%-5s|%.2s" % (1, "é", "€", "é€x") == "1|    é|€    |é€"
assert "%r %a %c%c %%" % ("é", "é", 8364, "x") == "'é' '\\xe9' €x %"
assert "%05d|%+d|% d|%.3d|%-4d|" % (-12, 3, 3, -7, 1) == "-0012|+3| 3|-007|1   |"
assert "%#x %#06X %#o %d %x" % (255, 255, 8, 2.9, -(2**70)) == "0xff 0X00FF 0o10 2 -400000000000000000"
assert "%5.1f|%e|%g|%+08.2f" % (2.25, 1, 1e-5, 3) == "  2.2|1.000000e+00|1e-05|+0003.00"
assert "%*.*f|%*d|" % (6, 2, 1, -3, 1) == "  1.00|1  |"
assert "%(a(b))s %(c)d" % {"a(b)": "x", "c": True} == "x 1" and "%s" % [1] == "[1]" and "a".__mod__({}) == "a"
assert b"%s %b %a %3c %d" % (b"a", bytearray(b"\xff"), "é", 65, 1) == b"a \xff '\\xe9'   A 1"
assert bytearray(b"%(k)4s") % {b"k": b"\xc3\xa9"} == bytearray(b"  \xc3\xa9")
for template, arguments, kind, message in [
    ("é%z", 1, ValueError, "unsupported format character 'z' (0x7a) at index 2"),
    ("%", (), ValueError, "incomplete format"),
    ("%s %s", 1, TypeError, "not enough arguments for format string"),
    ("", 1, TypeError, "not all arguments converted during string formatting"),
    ("%x", 1.0, TypeError, "%x format: an integer is required, not float"),
    ("%(a)s", 1, TypeError, "format requires a mapping"),
    (b"%c", 256, OverflowError, "%c arg not in range(256)"),
]:
    with raises(kind, message):
        template % arguments

cases = [
    ("{} {!r:>5} {{}}", (1, "é"), "1   'é' {}"),
    ("{1[0]}{0.real}{key[a]}", (2, "xy"), "x2b"),
    ("{:{}.{}f}", (1.5, 6, 2), "  1.50"),
    ("{:€^5.2}", ("abc",), "€ab€€"),
]
for template, arguments, expected in cases:
    assert template.format(*arguments, key={"a": "b"}) == expected
assert "{a}".format_map({"a": 1}) == "1"
for template, kind, message in [
    ("{", ValueError, "Single '{' encountered in format string"),
    ("{0}{}", ValueError, "cannot switch from manual field specification to automatic field numbering"),
    ("{1}", IndexError, "Replacement index 1 out of range for positional args tuple"),
    ("{0!x}", ValueError, "Unknown conversion specifier x"),
    ("{0:{0:{0}}}", ValueError, "Max string recursion exceeded"),
    ("{name}", KeyError, "'name'"),
]:
    with raises(kind, message):
        template.format(1)


def fields(n, x):
    return f"{n}|{n:é>6}|{n:03d}|{n:.1f}|{x}|{x:<7.2f}|{n if x else x:,}|{f'{n}{x}':.3}|{n:{n % 2 + 4}}"


for _ in range(200):
    assert fields(1234, 0.5) == "1234|éé1234|1234|1234.0|0.5|0.50   |1,234|123|1234"
    assert fields(-7, 1e300 * 0) == "-7|éééé-7|-07|-7.0|0.0|0.00   |0.0|-70|   -7"
assert fields(True, 2) == "True|ééééé1|001|1.0|2|2.00   |1|Tru|    1"
with raises(ValueError, "Unknown format code 'd' for object of type 'float'"):
    fields(1.5, 1.5)
