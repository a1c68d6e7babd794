"""Common still lifes, oscillators, spaceships and seeds."""

from glife import _tables

globals().update(_tables.names_with("base"))
