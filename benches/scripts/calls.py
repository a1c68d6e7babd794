"""The twin of calls.lua."""

import os
import time
from typing import Tuple

import golly as g


def cells() -> Tuple[float, int]:
    start = time.perf_counter()
    g.new("cells")
    for y in range(1000):
        for x in range(1000):
            g.setcell(x, y, (x + y) % 2)
    total = 0
    for y in range(1000):
        for x in range(1000):
            total += g.getcell(x, y)
    # This makes sure that the cells have reached the pattern.
    g.empty()
    return (time.perf_counter() - start) * 1000, total


def rounds() -> Tuple[float, int]:
    total, seed = 0, 1
    soups = []
    for _ in range(10000):
        soup = []
        for place in range(256):
            seed = seed * 48271 % 2147483647
            if seed % 2 == 1:
                soup += [place % 16, place // 16]
        soups.append(soup)
    start = time.perf_counter()
    for soup in soups:
        g.new("rounds")
        g.putcells(soup)
        g.run(200)
        total += int(g.getpop())
    return (time.perf_counter() - start) * 1000, total


with open(os.environ["TIMES"], "w") as file:
    print(*cells(), *rounds(), file=file)
