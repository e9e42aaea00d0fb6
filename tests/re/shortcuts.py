"""The engine's shortcuts change no result: each random pattern agrees with a disguised copy of itself."""
import random
import re

rng = random.Random(5)
ATOMS = ["a", "b", "ab", "aba|bab", "é", " ", ".", r"\w", r"\W", "[ab]", "[^a]"]
ASSERTIONS = ["^", "$", r"\b", r"\B", "(?<=a)", "(?<!é)", "(?=b)", "(?!a)"]
REPEATS = ["", "", "", "*", "+", "?", "*?", "+?", "{1,2}", "*+"]
# This only ever matches the empty string, but might take any byte for all that the translator can tell.
FOG = "(?:(?<=(?!)a)(?s:.)|)"


def pieces(depth):
    for _ in range(rng.randint(1, 3)):
        kind = rng.random()
        if kind < 0.2:
            yield rng.choice(ASSERTIONS)
        elif kind < 0.8 or depth == 2:
            yield f"(?:{rng.choice(ATOMS)}){rng.choice(REPEATS)}"
        else:
            yield from ["(", *pieces(depth + 1), "|", *pieces(depth + 1), ")" + rng.choice(REPEATS)]


for _ in range(60):
    parts = list(pieces(0))
    plain, disguised = (re.compile(glue.join(["", *parts, ""]), re.MULTILINE) for glue in ("", FOG))
    for alphabet in ["ab \n", "abé€ "] * 5:
        text = "".join(rng.choices(alphabet, k=8))
        expected = next(filter(None, (disguised.match(text, pos) for pos in range(9))), None)
        found = plain.search(text)
        assert (found and found.regs) == (expected and expected.regs), (plain, text)

# A match keeps only the groups that took part, and a failed attempt leaves none behind.
lexer = re.compile("|".join(f"({letter})(!)?" for letter in "abcdefghijkl"))
for index, letter in enumerate("abcdefghijkl"):
    found = lexer.search("--" + letter)
    assert found.lastindex == 2 * index + 1 and found.span(2 * index + 2) == (-1, -1) and len(found.regs) == 25
    assert found.groups() == (None,) * (2 * index) + (letter,) + (None,) * (23 - 2 * index)
assert re.search(r"(a)(b)c|(a)x|z", "ab az").groups() == (None, None, None)
assert re.search(r"(?:(a)|b)(?(1)x|y)", "ay by").span() == (3, 5)
assert re.findall(r"(\w)(\d)?;", "a1b2;c;") == [("b", "2"), ("c", "")]
assert re.match("(.)" * 9, "abcdefghi").groups() == tuple("abcdefghi")
assert re.findall(r"(?s).{2,3}", "é東\n😀aé") == ["é東\n", "😀aé"] and re.findall(r"[^a]{2}", "éa東😀é") == ["東😀"]
