"""Herschel conduits, placed for a Herschel at the origin."""

from glife import _tables

globals().update(_tables.names_with("base", "herschel"))
