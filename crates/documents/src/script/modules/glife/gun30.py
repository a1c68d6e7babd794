"""Guns of period 30, whose gliders start at the origin and fly south-east."""

from glife import _tables

globals().update(_tables.names_with("base", "gun30"))
