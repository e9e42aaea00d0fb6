import json

from support import raises

value = {"a": [1, -2.5e-7, 2**70, None, True], "é\n": {"🙂": '"\\'}, "": []}
assert json.dumps(value) == (
    r'{"a": [1, -2.5e-07, 1180591620717411303424, null, true], "\u00e9\n": {"\ud83d\ude42": "\"\\"}, "": []}'
)
for options in {}, {"ensure_ascii": False}, {"indent": 2, "sort_keys": True}, {"separators": (",", ":")}:
    assert json.loads(json.dumps(value, **options)) == value
assert json.dumps({"b": (1, {}), "a": 2}, indent=1, sort_keys=True) == '{\n "a": 2,\n "b": [\n  1,\n  {}\n ]\n}'
assert json.dumps({1: 1, 2.5: 2, None: 3, (): 4}, skipkeys=True) == '{"1": 1, "2.5": 2, "null": 3}'
assert json.dumps([{1}], default=list) == "[[1]]" and json.dumps([float("-inf")]) == "[-Infinity]"
assert json.loads('{"a": 1.5, "a": NaN}', object_pairs_hook=list, parse_float=str, parse_constant=len) == [("a", "1.5"), ("a", 3)]
assert json.JSONDecoder().raw_decode('é["€"] x', 1) == (["€"], 6)

cycle = []
cycle.append({"again": cycle})
with raises(ValueError, "Circular reference detected"):
    json.dumps(cycle)
with raises(RecursionError):
    json.dumps(cycle, check_circular=False)
with raises(RecursionError):
    json.loads("[" * 500_000)
for document, message, position in [
    ('["é" 1]', "Expecting ',' delimiter", 5),
    ('["é", ]', "Illegal trailing comma before end of array", 4),
    ('{"é": }', "Expecting value", 6),
    ('"é\n"', "Invalid control character at", 2),
    ("{1: 2}", "Expecting property name enclosed in double quotes", 1),
]:
    with raises(json.JSONDecodeError) as caught:
        json.loads(document)
    assert (caught.exception.msg, caught.exception.pos) == (message, position)

# Objects with the same keys share them, and the next key is guessed from the one before.
rows = [{"a": 1, "ab": 2, "": 3}, {"a": 1, "abc": 2}, {"a": {"a": 1, "ab": 2, "": 3}, 'ab"': 2}, {}, {"a": 1, "é": 2}] * 4
rows += [{f"k{i}": i, f"k{i + 1}": i} for i in range(700)] * 3
loaded = json.loads(json.dumps(rows, ensure_ascii=False))
assert loaded == rows and [list(row) for row in loaded] == [list(row) for row in rows]
del loaded[10]["a"]
loaded[15]["b"] = 4
assert (loaded[5], loaded[10], loaded[15]) == (rows[0], {"ab": 2, "": 3}, rows[0] | {"b": 4})
assert json.loads("[" + ",".join(['{"a":1,"b":2,"a":3}'] * 4) + "]") == [{"a": 3, "b": 2}] * 4
with raises(json.JSONDecodeError):
    json.loads('[{"a":1,"b":2},{"a":1,"b')
