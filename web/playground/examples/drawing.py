# A banded krait. It swims until you press Stop.

import math
import time

import canvas

WIDTH, HEIGHT, LENGTH = 720, 480, 150
pen = canvas.context(WIDTH, HEIGHT)


def path(t: float) -> tuple[float, float]:
    x = 270 * math.sin(t) + 16 * math.sin(11 * t)
    y = 160 * math.sin(2 * t) + 16 * math.cos(11 * t)
    return WIDTH / 2 + x, HEIGHT / 2 + y


def disc(x: float, y: float, radius: float, colour: str) -> None:
    pen.fillStyle = colour
    pen.beginPath()
    pen.arc(x, y, radius, 0, math.tau)
    pen.fill()


while True:
    now = time.monotonic() * 0.6
    pen.fillStyle = "#14403d"
    pen.fillRect(0, 0, WIDTH, HEIGHT)
    for i in range(LENGTH, -1, -1):
        x, y = path(now - i / 60)
        radius = 2 + 14 * math.sqrt(1 - i / LENGTH)
        disc(x, y, radius, "#15161a" if i // 6 % 2 else "#f5c431")
    for side in (-7, 7):
        disc(x + side, y - 3, 3, "#15161a")
    canvas.show()
