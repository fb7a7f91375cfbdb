"""Times one exact calculation with `fractions`: `exact.py NAME SIZE`. The answer is the shortest time and the value."""

import json
import sys
import timeit
from fractions import Fraction


def line(steps: int) -> Fraction:
    x = Fraction(0)
    for n in range(steps):
        step = Fraction(1, n + 2)
        x = (1 - Fraction(2, 3) * step) * x + step
    return x


def plane(steps: int) -> Fraction:
    x, y = Fraction(1), Fraction(0)
    for n in range(steps):
        step = Fraction(1, n + 2)
        keep = 1 - step / 2
        x, y = keep * x - step * y, keep * y + step * x
    return x * x + y * y


def kink(steps: int) -> Fraction:
    x = Fraction(-1)
    for n in range(steps):
        step = Fraction(1, n + 2)
        x = (1 - Fraction(2 if x >= 0 else -2, 3) * step) * x + step
    return x


def momentum(steps: int) -> Fraction:
    x, v = Fraction(3), Fraction(0)
    for n in range(steps):
        clipped = 1 if x > 1 else x if x >= -1 else -1  # noqa: FURB136 (max of an int and a Fraction has no type)
        v = v / 2 - Fraction(1, n + 2) * clipped
        x += v
    return x


def quantile(steps: int) -> Fraction:
    x, samples = Fraction(0), (Fraction(4, 3), Fraction(2, 3))
    for n in range(steps):
        x += Fraction(-1 if x > samples[n % 2] else 3, 4 * (n + 2))
    return x


def riccati(steps: int) -> Fraction:
    x = Fraction(1)
    for n in range(steps):
        x = Fraction(n + 3, n + 2) - 1 / (1 + x)
    return x


def kinked_tree(depth: int) -> Fraction:
    level, zero = [Fraction(1)], Fraction(0)
    for n in range(depth):
        step, keep = Fraction(1, n + 2), Fraction(n + 1, n + 2)
        level = [max(zero, kept + shift) for kept in (keep * x for x in level) for shift in (step, -step)]
    return sum((x * x for x in level), zero) / len(level)


def tree(depth: int) -> Fraction:
    level = [Fraction(1)]
    for n in range(depth):
        step = Fraction(1, n + 2)
        branches = [(1 - step + step * sign / 3, step * sign) for sign in (1, -1)]
        level = [slope * x + shift for x in level for slope, shift in branches]
    return sum((x * x for x in level), Fraction(0)) / len(level)


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    works = (line, plane, kink, momentum, quantile, riccati, tree, kinked_tree)
    work, size = next(work for work in works if work.__name__ == sys.argv[1]), int(sys.argv[2])
    seconds = min(timeit.repeat(lambda: work(size), number=1, repeat=5))
    json.dump({"seconds": seconds, "value": str(work(size))}, sys.stdout)
