"""A bot that is a class in a Python file."""

import inspect
import os
import random
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NoReturn

import numpy as np

from cardtable.matches import hooks
from cardtable.matches.protocol.messages import Start
from cardtable.matches.protocol.serving import serve
from cardtable.players.roster import Bot
from cardtable.runtime.errors import UsageError
from cardtable.runtime.user_modules import run_as_module


def load(file: str, name: str, start: Start) -> Bot:
    """Run the file afresh, and make its bot. `name` is its class's, or empty for the only one that has `choose`."""
    random.seed(start.salt)
    np.random.seed(start.salt)
    path = Path(file).resolve()
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    kind = _class_in(run_as_module(path, "kibitz_bot"), path.name, name)
    bot = kind(start.salt) if inspect.signature(kind).parameters else kind()
    hooks.begin(bot, start)
    return bot


def _class_in(module: ModuleType, file: str, name: str) -> Callable[..., Bot]:
    bots = {key: one for key, one in vars(module).items() if isinstance(one, type) and hasattr(one, "choose")}
    if name and name not in bots:
        raise UsageError(f"{file} has no class {name} with a method `choose(self, view)`")
    own = {one: key for key, one in bots.items() if one.__module__ == module.__name__}
    last = [key for one, key in own.items() if not own.keys() & set(one.__subclasses__())]
    if not name and not last:
        raise UsageError(f"{file} defines no class with a method `choose(self, view)`")
    if not name and len(last) > 1:
        raise UsageError(f"{file} defines {' and '.join(last)}: name one, as in {file}:{last[0]}")
    return bots[name or last[0]]


def run(arguments: Sequence[str]) -> NoReturn:
    """Serve a Python file's bot on the standard streams, and then end this process."""
    (file, name), status = arguments, 1
    try:
        sys.argv = [file]
        serve(lambda start: load(file, name, start))
        status = 0
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
    except BaseException as error:
        _explain(error, Path(file).resolve())
    finally:
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):
                stream.flush()
        os._exit(status)


def _explain(error: BaseException, file: Path) -> None:
    """Print the author's part of a traceback, and then one line that can stand alone in a log."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [place for place, frame in enumerate(frames) if frame.filename == str(file)]
    if own:
        print("Traceback (most recent call last):", file=sys.stderr)
        sys.stderr.writelines(traceback.format_list(frames[own[0] :]))
    cause = str(error) if type(error) is UsageError else f"{type(error).__name__}: {error}".removesuffix(": ")
    print(" ".join(cause.split()) + (f" ({file.name}, line {frames[own[-1]].lineno})" if own else ""), file=sys.stderr)
