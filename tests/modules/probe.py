"""Calls every public function of glife, and prints what each gives. `glife.txt` is what Golly's own copy prints."""

import importlib

import glife
import golly as g
from glife.text import make_text


def fails(function, *arguments):
    try:
        function(*arguments)
    except (TypeError, ValueError) as error:
        return type(error).__name__
    return None


def digest(cells):
    """A number that stands for a list's cells, in whatever order and however often they are listed."""
    numbers = list(iter(cells))
    return sum((x * x + x + 1) * (3 * y + 1) for x, y in set(zip(numbers[::2], numbers[1::2])))


for name, value in sorted(vars(glife).items()):
    if not name.startswith("_") and name != "text":
        print(name, value if isinstance(value, (int, str, tuple)) else type(value).__name__)
print([glife.validint(word) for word in ["", "-", "+,", "1,000", ",-1", "-7", "1.0", " 1"]])
glife.setposint(-3, 9)
print(glife.getposint())
rect = glife.rect([1, 2, 3, 4])
print(rect, sorted(vars(rect).items()), glife.rect().empty, fails(glife.rect, [1]), fails(glife.rect, [0, 0, 0, 1]))
print([glife.getminbox(cells) for cells in [[5, -1, 2, 3], [5, -1, 2], [5, -1, 2, 1, 1, 1, 0]]])

move = glife.compose((1, 2, glife.rcw), (10, 20, glife.flip_x))
cells = [0, 0, 1, 0, 2, 0, 2, 1]
hook = glife.pattern(cells)
cells[0] = 50
print(move, hook, hook(*move), hook.translate(1, 2), hook.apply(glife.rccw), glife.pattern(hook), glife.pattern())
print(glife.pattern("2o$o!", 5, 6, glife.flip), fails(glife.pattern, 7), fails(hook.evolve, -1))
print(hook + hook(9, 9), hook[0], hook[2], hook.evolve(1))
hook.display("hook", 1, 1, glife.rcw)
hook.put(5, 5)
print(g.getname(), g.getcells(g.getrect()))
hook.save(g.getdir("temp") + "hook.rle")
print(glife.load(g.getdir("temp") + "hook.rle"))
glife.rule("B36/S23")
print(g.getrule())
glife.rule()

seen = set()
for module in ["base", "herschel", "gun24", "gun30", "gun46", "gun256"]:
    objects = vars(importlib.import_module("glife." + module))
    names = {name for name, value in objects.items() if isinstance(value, glife.pattern) and not name.startswith("_")}
    for name in sorted(names - seen):
        print(module, name,  digest(objects[name]), getattr(objects[name], "transform", None))
    seen |= names

# The letters are our own, so only how far each advances can agree.
for font in ["Snakial", "EAlvetica", "Mono", "monospace"]:
    right = glife.getminbox(make_text("0", font)).right
    print(font, [glife.getminbox(make_text(letter + "0", font)).right - right for letter in "0123456789- a\xe9"])
