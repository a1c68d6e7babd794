"""Golly's calls, for a script that lightcone runs. `wire.rs` describes what crosses the pipe.

Waiting for a reply takes as long as a hundred calls of a function. So `getcell` and `setcell` work on tiles of cells
that are held here, until some other call is made, and a few calls that return nothing are not waited for.
"""

import io
import os as _os
import runpy
import struct
import sys
import threading
import time
import traceback
from array import array
from typing import Any, BinaryIO, Callable, Dict, List, Optional, Sequence, Tuple

_TILE_WIDTH = 256
_TILE_HEIGHT = 16
_MOST_TILES = 4096
_MOST_WAITING_BYTES = 1 << 16
_NOT_WAITED_FOR = ("new", "putcells")
_DONE, _FAILED, _ENDING = range(3)
_PARENT_CHECK_SECONDS = 0.05
_LENGTH = struct.Struct("=I")
_INTEGER = struct.Struct("=q")

_NAMES = _os.environ.get("LIGHTCONE_CALLS", "").split()
# Older scripts get a `sleep` and an `os` from Python, and `from golly import *` must not replace those.
__all__ = [name for name in _NAMES + ["appdir", "datadir"] if name not in ("sleep", "os")]
_PYTHON_2_NAMES = ("xrange", "unicode", "basestring", "long", "raw_input", "unichr", "reduce", "execfile")
_PYTHON_2_SYNTAX = ("Missing parentheses in call", "must be parenthesized", "leading zeros")

# The process that has the pipe. A script's workers have copies of this module, and must not use it.
_own_process = 0
_calls: BinaryIO
_replies: BinaryIO
_lock = threading.RLock()
# The frames that have not been sent yet.
_waiting = bytearray()
_updates_itself = False


class _Ending(KeyboardInterrupt):
    """Esc or `exit`. Scripts catch it as a KeyboardInterrupt, which is what Golly raises."""


class _Tile:
    def __init__(self, states: bytes) -> None:
        self.first_states = states
        self.rows = [bytearray(states[at:at + _TILE_WIDTH]) for at in range(0, len(states), _TILE_WIDTH)]


# By their corners.
_tiles: Dict[Tuple[int, int], _Tile] = {}
# The rows of the tiles that lie wholly on the grid, by y and then by the tile's column.
_rows: Dict[int, Dict[int, bytearray]] = {}
_highest_state = 0
_grid_sides = (0, 0)


def _sized(kind: bytes, contents: bytes) -> bytes:
    return kind + _LENGTH.pack(len(contents)) + contents


def _encode(value: Any) -> bytes:
    if value is None:
        return b"n"
    if isinstance(value, str):
        return _sized(b"s", value.encode("utf-8", "replace"))
    if isinstance(value, bytes):
        return _sized(b"b", value)
    if not hasattr(value, "__len__"):
        return b"i" + array("q", [int(value)]).tobytes()
    if type(value) is not list:
        # `array` would index it, which runs one of glife's patterns.
        value = list(value)
    try:
        return _sized(b"l", array("q", value).tobytes())
    except TypeError:
        return _sized(b"l", array("q", map(int, value)).tobytes())


def _decode(data: bytes, at: int) -> Tuple[Any, int]:
    """The value that starts at an offset, and the offset after it."""
    kind = chr(data[at])
    at += 1
    if kind in "ntf":
        return {"n": None, "t": True, "f": False}[kind], at
    if kind in "id":
        return struct.unpack_from("=q" if kind == "i" else "=d", data, at)[0], at + _INTEGER.size
    start = at + _LENGTH.size
    end = start + _LENGTH.unpack_from(data, at)[0]
    contents = data[start:end]
    if kind == "s":
        return contents.decode(), end
    if kind == "l":
        return array("q", contents).tolist(), end
    if kind == "S":
        return contents.decode().split("\0")[:-1], end
    if kind == "b":
        return contents, end
    values = []
    while start < end:
        value, start = _decode(data, start)
        values.append(value)
    return tuple(values), end


def _queue(name: str, place: Optional[str], arguments: Sequence[Any]) -> None:
    body = b"".join(map(_encode, (name, place, *arguments)))
    _waiting.extend(_LENGTH.pack(len(body)) + body)


def _send() -> None:
    _calls.write(_waiting)
    _calls.flush()
    _waiting.clear()


def _ask(name: str, arguments: Sequence[Any]) -> Any:
    if _os.getpid() != _own_process:
        raise RuntimeError("only a script's own process can call " + name + ", and not one of its workers")
    with _lock:
        _queue(name, None, arguments)
        _send()
        length = _replies.read(_LENGTH.size)
        if not length:
            _os._exit(1)
        reply = _replies.read(_LENGTH.unpack(length)[0])
    value = _decode(reply, 1)[0]
    if reply[0] == _FAILED:
        raise RuntimeError(value)
    if reply[0] == _ENDING:
        raise _Ending
    return value


def _return_tiles() -> None:
    for corner, tile in _tiles.items():
        states = b"".join(tile.rows)
        if states != tile.first_states:
            _queue("_set_tile", "setcell", (*corner, states))
    _tiles.clear()
    _rows.clear()


def _call(name: str, arguments: Sequence[Any]) -> Any:
    with _lock:
        if _tiles:
            _return_tiles()
        return _ask(name, arguments)


def _is_on_grid(x: int, y: int) -> bool:
    return all(side == 0 or 0 <= at + side // 2 < side for at, side in zip((x, y), _grid_sides))


def _row_of(x: int, y: int) -> Optional[bytearray]:
    """The row of a tile that has a cell, or None if the cell must be left to lightcone."""
    global _highest_state, _grid_sides
    if _updates_itself:
        return None
    left = x - x % _TILE_WIDTH
    top = y - y % _TILE_HEIGHT
    if (left, top) not in _tiles:
        if len(_tiles) >= _MOST_TILES:
            _return_tiles()
        states, _highest_state, width, height = _ask("_get_tile", (left, top))
        _grid_sides = (width, height)
        tile = _tiles[left, top] = _Tile(states)
        if _is_on_grid(left, top) and _is_on_grid(left + _TILE_WIDTH - 1, top + _TILE_HEIGHT - 1):
            for row_y, row in enumerate(tile.rows, top):
                _rows.setdefault(row_y, {})[left // _TILE_WIDTH] = row
    return _tiles[left, top].rows[y - top] if _is_on_grid(x, y) else None


# In these two, 8 and 255 stand for the tile's width, since looking up a name would slow them by a tenth.
def getcell(x: int, y: int) -> int:
    try:
        return _rows[y][x >> 8][x & 255]
    except (KeyError, TypeError):
        pass
    x, y = int(x), int(y)
    row = _row_of(x, y)
    return int(_call("getcell", (x, y))) if row is None else row[x % _TILE_WIDTH]


def setcell(x: int, y: int, state: int) -> None:
    try:
        if state <= _highest_state:
            _rows[y][x >> 8][x & 255] = state
            return
    except (KeyError, TypeError, ValueError):
        pass
    x, y, state = int(x), int(y), int(state)
    row = _row_of(x, y)
    if row is not None and 0 <= state <= _highest_state:
        row[x % _TILE_WIDTH] = state
    else:
        _call("setcell", (x, y, state))


def autoupdate(is_on: bool) -> None:
    global _updates_itself
    _call("autoupdate", (is_on,))
    _updates_itself = bool(is_on)


def getclip() -> List[int]:
    width, height, cells = _call("getclip", ())
    return [width, height, *cells]


def appdir() -> str:
    return str(_call("getdir", ("app",)))


def datadir() -> str:
    return str(_call("getdir", ("data",)))


def _make_call(name: str) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        return _call(name, arguments)

    def call_without_waiting(*arguments: Any) -> None:
        if _updates_itself or len(_waiting) > _MOST_WAITING_BYTES:
            _call(name, arguments)
            return
        caller = sys._getframe(1)
        with _lock:
            if _tiles:
                _return_tiles()
            _queue(name, "{}:{}".format(caller.f_code.co_filename, caller.f_lineno), arguments)

    return call_without_waiting if name in _NOT_WAITED_FOR else call


globals().update({name: _make_call(name) for name in _NAMES if name not in globals()})


def __getattr__(name: str) -> Any:
    """The other calls are added above, so this is reached only for one that does not exist."""
    raise AttributeError("lightcone has no call named " + name)


class _Output(io.RawIOBase):
    """Standard output, which goes through lightcone because the real one is the pipe."""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if _os.getpid() != _own_process:
            return _os.write(sys.stderr.fileno(), data)
        _ask("_print", (bytes(data),))
        return len(data)


def _end_with(parent: int) -> None:
    """Makes this process end when another does, however that ends."""
    import ctypes

    def watch() -> None:
        if sys.platform == "win32":
            synchronize, for_ever = 0x00100000, -1
            kernel = ctypes.windll.kernel32
            kernel.WaitForSingleObject(kernel.OpenProcess(synchronize, False, parent), for_ever)
        else:
            try:
                while True:
                    _os.kill(parent, 0)
                    time.sleep(_PARENT_CHECK_SECONDS)
            except OSError:
                pass
        _os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":
        # This works even while a long sum keeps that thread from running.
        set_parent_death_signal, kill = 1, 9
        ctypes.CDLL(None).prctl(set_parent_death_signal, kill)


def _users_frames(error: BaseException) -> List[traceback.FrameSummary]:
    ignored = (_os.path.dirname(__file__), _os.path.dirname(_os.__file__), "<")
    return [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ignored)]


def _is_from_python_2(error: BaseException) -> bool:
    if isinstance(error, SyntaxError):
        return any(sign in error.msg for sign in _PYTHON_2_SYNTAX)
    return isinstance(error, NameError) and any("'{}'".format(name) in str(error) for name in _PYTHON_2_NAMES)


def _describe(error: BaseException, script: str) -> str:
    """With the innermost line that is the user's, and not Python's own."""
    advice = " (the script is for Python 2, and must be changed for Python 3)" if _is_from_python_2(error) else ""
    if isinstance(error, SyntaxError):
        return "{}:{}: {}{}".format(error.filename, error.lineno, error.msg, advice)
    frames = _users_frames(error)
    place = "{}:{}".format(frames[-1].filename, frames[-1].lineno) if frames else script
    kind = "" if type(error) is RuntimeError else type(error).__name__ + ": "
    return "{}: {}{}{}".format(place, kind, error, advice)


def _main(script: str, gollys_scripts: str, parent: str) -> None:
    global _calls, _replies, _own_process
    _own_process = _os.getpid()
    _end_with(int(parent))
    # Nothing that the script or its children read or write may touch the pipe.
    _replies = _os.fdopen(_os.dup(0), "rb")
    _calls = _os.fdopen(_os.dup(1), "wb")
    _os.dup2(_os.open(_os.devnull, _os.O_RDONLY), 0)
    _os.dup2(2, 1)
    output = sys.stdout = io.TextIOWrapper(io.BufferedWriter(_Output()), "utf-8", "replace", line_buffering=True)
    _os.chdir(_os.path.dirname(script))
    sys.path[0] = _os.path.dirname(script)
    if gollys_scripts:
        sys.path.append(gollys_scripts)
    # Our own `glife` comes last. A worker that starts afresh finds this module there too.
    sys.path.append(_os.path.dirname(__file__))
    sys.argv = [script]

    # Nothing for a plain end, True for an early one, or the text of an error.
    ending: Any = None
    try:
        try:
            runpy.run_path(script, run_name="__main__")
        finally:
            output.flush()
    except _Ending:
        ending = True
    except SystemExit as request:
        ending = "{}: it exited with {}".format(script, request.code) if request.code else True
    except BaseException as error:
        ending = _describe(error, script)
        frames = _users_frames(error)
        if frames:
            _queue("_traceback", script, ("Traceback:\n" + "".join(traceback.format_list(frames)),))
    _return_tiles()
    _queue("_end", None, (ending,))
    _send()
    sys.stdout = sys.stderr
