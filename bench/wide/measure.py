"""The half of the wide benchmark that runs on the Python being timed: measure.py SIZE.

Reads lines of JSON, [SETUP, STATEMENT, SECONDS], and answers each with [seconds per run, a digest of the result].
"""
import json
import random
import re
import sys
import time
import zlib
from collections.abc import Callable
from typing import Any

VOCABULARY = """the of and request value server Python error timeout user index connection 2024 Window buffer a is
international cache_key path item response for Total with thread memory in queue""".split()
FOREIGN = "Größe naïve café слово Москва λόγος 東京 データ 한국어 señor the of and żółć über".split()


def inputs(n: int) -> dict[str, Any]:
    """Returns the names that every entry may use, each with about n items."""
    generator = random.Random(1)
    words = [generator.choice(VOCABULARY) for _ in range(n)]
    ints = [generator.randrange(1_000_000) for _ in range(n)]
    floats = [round(generator.uniform(1, 1000), 4) for _ in range(n)]
    keys = [f"{word}{i}" for i, word in enumerate(words)]
    text = " ".join(words)
    return {"n": n, "words": words, "ints": ints, "floats": floats, "keys": keys, "text": text, "data": text.encode(),
            "lines": "\n".join(" ".join(words[i:i + 4]) for i in range(0, n, 4)),
            "foreign": " ".join(generator.choice(FOREIGN) for _ in range(n)),
            "pairs": list(zip(keys, ints)), "table": dict(zip(keys, ints)),
            "records": [{"id": ints[i], "name": keys[i], "score": floats[i], "tags": words[i:i + 2], "open": i % 3 == 0}
                        for i in range(0, n, 4)]}


def make_loop(statement: str, names: dict[str, Any]) -> Callable[[int], object]:
    """Returns a function that repeats the statement. Its data are parameters, so that no compiler takes them for constants."""
    *steps, expression = statement.split("; ")
    data = {name for name in re.findall(r"\w+", statement)
            if name in names and not callable(names[name]) and not isinstance(names[name], type(sys))}
    body = "".join(f"        {step}\n" for step in [*steps, f"_result = {expression}"])
    parameters = "".join(f", {name}={name}" for name in sorted(data))
    exec(f"def _loop(_count{parameters}):\n    for _ in range(_count):\n{body}    return _result", names)
    loop: Callable[[int], object] = names.pop("_loop")
    return loop


def describe(result: object) -> str:
    """Returns a repr without what may differ between two right answers: addresses, and the order of a set."""
    if isinstance(result, set | frozenset):
        result = sorted(map(repr, result))
    return re.sub(r" at 0x\w+", "", repr(result))


def seconds_per_run(loop: Callable[[int], object], seconds: float) -> float:
    """Times longer and longer batches, which warm up the last."""
    count = 1
    while True:
        start = time.process_time()
        loop(count)
        elapsed = time.process_time() - start
        if elapsed >= seconds * 0.8:
            return elapsed / count
        count = min(count * 8, int(count * seconds / max(elapsed, 1e-9)) + 1)


def main() -> None:
    sys.set_int_max_str_digits(0)
    shared = inputs(int(sys.argv[1]))
    last_setup, names = None, shared
    for line in sys.stdin:
        setup, statement, seconds = json.loads(line)
        try:
            if setup != last_setup:
                module = sys.modules["entries"] = type(sys)("entries")  # where pickle looks for the setup's classes
                names = vars(module)
                names.update(shared)
                exec(setup, names)
                last_setup = setup
            loop = make_loop(statement, names)
            digest = zlib.crc32(describe(loop(1)).encode())
            answer: list[object] = [seconds_per_run(loop, seconds), digest]
        except Exception as error:
            answer = [None, repr(error)]
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
