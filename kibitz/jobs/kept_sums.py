"""The sums of the last pass over a large store, kept in the user's cache, so that asking again reads no hand."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import polars as pl

from cardtable.games.registry import BUILT_IN
from cardtable.runtime.errors import UsageError
from cardtable.runtime.user_cache import cache_folder
from cardtable.runtime.writing import replacing
from logparse.pipeline.corpus import Corpus
from logparse.pipeline.ledger import Ledger
from logparse.tables import EventTables

Answer = TypeVar("Answer")

FEWEST_HANDS = 20_000
_ROOT = Path(__file__).resolve().parents[2]
_PACKAGES, _CODE = ("cardtable", "logparse", "stats", "kibitz"), (".py", ".toml")


def replay_or_recall(
    corpus: Corpus, consume: Callable[[str, EventTables], Answer]
) -> tuple[dict[str, list[Answer]], Ledger]:
    """What `corpus.replay(consume)` gives. `consume` must depend on nothing but what is pickled with it."""
    stored_only = not corpus.fresh and all(part.game in BUILT_IN for part in corpus.parts)
    if not stored_only or sum(part.hands for part in corpus.parts) < FEWEST_HANDS:
        return corpus.replay(consume)
    name = _digest([Path(path).absolute() for path in corpus.inputs])
    path, key = cache_folder() / "sums" / f"{name}.pickle", _key(corpus, consume)
    with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
        if pickle.load(file) == key:
            return pickle.load(file)  # type: ignore[no-any-return]
    found = corpus.replay(consume)
    with suppress(OSError, UsageError), replacing(path, is_ours=lambda _: True) as draft:
        draft.touch()
        draft.chmod(0o600)
        draft.write_bytes(pickle.dumps(key) + pickle.dumps(found))
    return found


def _key(corpus: Corpus, consume: object) -> str:
    """A digest of all that the answer follows from: the store, the question and the code."""
    files = [file for package in _PACKAGES for file in (_ROOT / package).rglob("*") if file.suffix in _CODE]
    stamps = [(file.name, (found := file.stat()).st_size, found.st_mtime_ns) for file in files]
    parts = [(part.sources, [_digest(one.read_bytes()) for one in part.files.values()]) for part in corpus.parts]
    asked = consume, dict(corpus.options.aliases), dict(corpus.options.rules)
    return _digest([stamps, corpus.sources, parts, corpus.diagnostics, asked, pl.__version__])


def _digest(value: object) -> str:
    return hashlib.sha256(pickle.dumps(value)).hexdigest()[:32]
