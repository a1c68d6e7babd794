"""The gun of period 256, which is a loop of Herschel conduits."""

from glife import _tables

globals().update(_tables.names_with("base", "herschel", "gun256"))
