"""Rectangles, patterns that can be turned and added, and small helpers."""

# Scripts get these three from `from glife import *`.
import sys  # noqa: F401
import time  # noqa: F401
import golly
import re as _re
import typing as _t

_Matrix = _t.Sequence[int]
_Transformation = _t.Tuple[int, int, _Matrix]

# What calls such as `clear`, `flip`, `rotate` and `setcursor` take.
inside, outside = 0, 1
left_right, top_bottom, up_down = 0, 1, 1
clockwise, anticlockwise = 0, 1
draw, pick, select, move = "Draw", "Pick", "Select", "Move"
zoomin, zoomout = "Zoom In", "Zoom Out"

# A matrix (a, b, c, d) takes (x, y) to (ax + by, cx + dy).
identity = (1, 0, 0, 1)
flip = (-1, 0, 0, -1)
flip_x = (-1, 0, 0, 1)
flip_y = (1, 0, 0, -1)
swap_xy = (0, 1, 1, 0)
swap_xy_flip = (0, -1, -1, 0)
rcw = (0, -1, 1, 0)
rccw = (0, 1, -1, 0)


class rect(_t.List[int]):
    """From [] or [x, y, width, height]."""

    def __init__(self, R: _t.Sequence[int] = ()) -> None:
        super().__init__(R)
        self.empty = not self
        if self.empty:
            return
        if len(self) != 4:
            raise TypeError("a rect is [] or [x, y, width, height]")
        self.x, self.y, self.wd, self.ht = self
        self.left, self.top, self.width, self.height = self
        if self.width <= 0 or self.height <= 0:
            raise ValueError("both sides of a rect must be above 0")
        self.right = self.left + self.width - 1
        self.bottom = self.top + self.height - 1

    def visible(self) -> bool:
        return bool(golly.visrect(self))


class pattern(_t.List[int]):
    """From a cell list, another pattern, or text. Only text is transformed."""

    def __init__(
        self, P: _t.Union[str, _t.Iterable[int]] = (), x0: int = 0, y0: int = 0, A: _Matrix = identity
    ) -> None:
        if not isinstance(P, (str, _t.Iterable)):
            raise TypeError("a pattern is made from a cell list, a pattern or a string")
        super().__init__(golly.parse(P, x0, y0, *A) if isinstance(P, str) else P)

    def __add__(self, other: _t.Any) -> _t.Any:
        return pattern(golly.join(self, other))

    def __iadd__(self, other: _t.Any) -> _t.Any:
        self[:] = golly.join(self, other)
        return self

    def __getitem__(self, N: _t.Any) -> _t.Any:
        """A number is so many generations on, and a slice is part of the list."""
        return super().__getitem__(N) if isinstance(N, slice) else self.evolve(N)

    def __call__(self, x: int, y: int, A: _Matrix = identity) -> "pattern":
        return pattern(golly.transform(self, x, y, *A))

    def translate(self, x: int, y: int) -> "pattern":
        return self(x, y)

    def apply(self, A: _Matrix) -> "pattern":
        return self(0, 0, A)

    def evolve(self, N: int) -> "pattern":
        if N < 0:
            raise ValueError("a pattern cannot be run backwards")
        return pattern(golly.evolve(self, N))

    def put(self, x: int = 0, y: int = 0, A: _Matrix = identity) -> None:
        golly.putcells(self, x, y, *A)

    def display(self, title: str = "untitled", x: int = 0, y: int = 0, A: _Matrix = identity) -> None:
        golly.new(title)
        self.put(x, y, A)
        golly.fit()
        golly.setcursor(zoomin)

    def save(self, fn: str, desc: _t.Optional[str] = None) -> None:
        golly.store(self, fn, desc)


def load(fn: str) -> pattern:
    return pattern(golly.load(fn))


def getminbox(patt: _t.Iterable[int]) -> rect:
    """The smallest rect round a pattern or a cell list."""
    numbers = list(iter(patt))
    if not numbers:
        return rect()
    stride = 3 if len(numbers) % 2 else 2
    xs, ys = numbers[:-1:stride], numbers[1::stride]
    return rect([min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1])


def compose(S: _Transformation, T: _Transformation) -> _Transformation:
    """The transformation that is S and then T. Each is (x, y, matrix)."""
    x, y, (e, f, g, h) = S
    a, b, c, d = T[2]
    return a * x + b * y + T[0], c * x + d * y + T[1], (a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h)


def rule(s: str = "B3/S23") -> None:
    golly.setrule(s)


def description(s: str) -> None:
    for line in s.split("\n"):
        print("#D", line)


def validint(s: str) -> bool:
    """Whether a text is a whole number, with perhaps a sign and commas."""
    return _re.fullmatch(r"[+-]?[0-9]+", s.replace(",", "")) is not None


def getposint() -> _t.Tuple[int, int]:
    x, y = golly.getpos()
    return int(x), int(y)


def setposint(x: int, y: int) -> None:
    golly.setpos(str(x), str(y))


def getstring(prompt: str) -> str:
    return str(golly.getstring(prompt))
