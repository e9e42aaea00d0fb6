"""Draws the Mandelbrot set: a float loop of the kind that the JIT turns into machine code."""

SHADES = " .:-=+*#%@"
LIMIT = 500


def escape_time(cx: float, cy: float) -> int:
    x = y = 0.0
    for step in range(LIMIT):
        if x * x + y * y > 4.0:
            return step
        x, y = x * x - y * y + cx, 2.0 * x * y + cy
    return LIMIT


def main(width: int = 72, height: int = 23) -> None:
    for row in range(height):
        cy = 2.3 * row / (height - 1) - 1.15
        times = [escape_time(2.7 * column / width - 2.1, cy) for column in range(width)]
        print("".join(SHADES[max(time.bit_length() - 2, 0) if time < LIMIT else -1] for time in times).rstrip())


if __name__ == "__main__":
    main()
