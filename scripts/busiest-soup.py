"""Tries small soups in a new layer, and keeps the one that has the most cells after 2,000 generations."""

import random
from typing import List

import golly as g

SIDE = 6
GENERATIONS = 2000


def soup(seed: int) -> List[int]:
    chance = random.Random(seed)
    return [at for y in range(SIDE) for x in range(SIDE) if chance.random() < 0.5 for at in (x, y)]


def final_population(seed: int) -> int:
    g.new("Busiest soup")
    g.putcells(soup(seed))
    g.run(GENERATIONS)
    return int(g.getpop())


count = int(g.getstring("How many soups?", "500", "Busiest soup"))
g.addlayer()
best = max(range(count), key=final_population)
g.show(f"Soup {best} has {final_population(best)} cells after {GENERATIONS} generations.")
g.reset()
g.fit()
