"""Reading the tables of objects and fonts, which are beside this file."""

import sys
from pathlib import Path
from typing import Any, Dict, List

import glife


def rows(file: str, group: str) -> List[List[str]]:
    """The other fields of each row that has this in its first column."""
    lines = Path(__file__).with_name(file).read_text("utf-8").splitlines()
    return [fields[1:] for fields in (line.split("\t") for line in lines) if fields[0] == group]


def package_names() -> Dict[str, Any]:
    """Each of these modules also offers all that `glife` does, but for the modules, which share names with guns."""
    names = (name for name in vars(glife) if not name.startswith("_") and "glife." + name not in sys.modules)
    return {name: getattr(glife, name) for name in names}


def names_with(*groups: str) -> Dict[str, Any]:
    names = package_names()
    for group in groups:
        for name, x, y, _, runs, *moves in rows("objects.tsv", group):
            names[name] = glife.pattern(runs, int(x), int(y))
            for right, down, turn in map(str.split, moves):
                names[name].transform = (int(right), int(down), getattr(glife, turn))
    return names
