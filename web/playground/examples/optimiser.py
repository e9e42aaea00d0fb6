# Untick a pass, and watch the bytecode change.

SECONDS_IN_A_DAY = 24 * 60 * 60


def describe(letter: str) -> str:
    if not (letter in {"a", "e", "i", "o", "u"}):  # noqa: E713
        return "consonant"
    else:
        return "vowel"
    print("This can never run.")


for letter in ["k", "r", "a", "i", "t"]:
    print(letter, describe(letter), SECONDS_IN_A_DAY)
