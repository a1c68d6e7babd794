"""Text as a pattern. `fonts.tsv` describes the fonts."""

import glife
from glife import _tables

globals().update(_tables.package_names())


def make_text(string: str, font: str = "Snakial") -> glife.pattern:
    group = "ea" if font.lower().startswith("ea") else "mono" if font.lower() == "mono" else "snakial"
    glyphs = {character: fields for character, *fields in _tables.rows("fonts.tsv", group)}
    cells = glife.pattern()
    left = 0
    for character in string:
        advance, top, picture = glyphs.get(character, glyphs["other"])
        for y, row in enumerate(picture.split("/"), int(top)):
            for x, mark in enumerate(row, left):
                if mark == "#":
                    cells.extend((x, y))
        left += int(advance)
    return cells
