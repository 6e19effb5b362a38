"""The messages. A table sends a `start`, then a `move` for each decision and an `end` after each game.

A bot answers `start` with its version, and `move` with one of the legal moves.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardtable.games.registry import GAMES
from cardtable.matches.protocol.codec import CODECS, Json
from cardtable.rules.game import View
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import IllegalMoveError

VERSION = 1


@dataclass(frozen=True)
class Start:
    """What a bot is told as it sits down. `salt` is for seeding its own chance.

    `parameters` is the game's section of the parameter file that the bot was entered with, if any.
    """

    game: str
    rules: RuleSet
    seat: int
    players: Sequence[str]
    salt: int = 0
    seconds: float | None = None
    parameters: Json | None = None

    def message(self) -> Json:
        rules = {"name": self.rules.name, **self.rules.options()}
        return {"type": "start", "protocol": VERSION, **vars(self), "rules": rules}

    @classmethod
    def of(cls, message: Json) -> "Start":
        options: Json = {key: tuple(one) if isinstance(one, list) else one for key, one in message["rules"].items()}
        rules = replace(GAMES[message["game"]].rules(message["rules"]["name"]), **options)
        optional = {key: message[key] for key in ("salt", "seconds", "parameters") if key in message}
        return cls(message["game"], rules, message["seat"], tuple(message["players"]), **optional)

    def view(self, message: Json) -> View:
        """The view in a `move` or an `end` message."""
        codec = CODECS[self.game]
        return codec.restore(message["view"], self.rules, tuple(codec.moves[one] for one in message.get("legal", ())))


def salt_of(seed: int) -> int:
    """A bot's salt: a hash of its seed, since the seed itself could be worked back to the deals."""
    return int.from_bytes(hashlib.sha256(b"%d" % seed).digest()[:4]) >> 1


def request(game: str, view: View) -> Json:
    """The `move` message for a view."""
    return {"type": "move", "legal": texts_of(view.legal), "view": CODECS[game].describe(view)}


def ending(game: str, view: View) -> Json:
    """The `end` message for a view."""
    return {"type": "end", "view": CODECS[game].describe(view)}


def texts_of(legal: Sequence[int]) -> list[str]:
    return list(map(str, legal))


def move_from(answer: object, legal: Sequence[int]) -> int:
    """The legal move that an answer's `move` names: in either case, a bid as a number too, a pair in either order."""
    texts = texts_of(legal)
    words = sorted((" ".join(map(str, answer)) if isinstance(answer, list) else str(answer)).upper().split())
    for move, text in zip(legal, texts, strict=True):
        if words == sorted(text.upper().split()):
            return move
    raise IllegalMoveError(f"it played {answer!r:.80}, and the legal moves were {', '.join(texts)}")
