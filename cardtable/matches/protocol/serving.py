"""The bot's side of the protocol."""

import sys
from collections.abc import Callable
from inspect import getmembers
from typing import TypeVar

import orjson

from cardtable.games.registry import GAMES
from cardtable.matches import hooks
from cardtable.matches.protocol.codec import CODECS, Json
from cardtable.matches.protocol.messages import VERSION, Start, request
from cardtable.players.roster import Bot
from cardtable.runtime.errors import UsageError

Read = TypeVar("Read")

_WARM_UP_MOVES = 12


class Responder:
    """Answers a table's messages. Each `start` makes a fresh bot."""

    def __init__(self, new_bot: Callable[[Start], Bot]) -> None:
        self._new_bot = new_bot
        self._start: Start | None = None
        self._bot: Bot | None = None

    def answer(self, message: Json) -> Json | None:
        """The answer to a message, or None if it takes none, as one of an unknown type does."""
        kind = message.get("type")
        if kind == "start":
            if (version := message.get("protocol")) != VERSION:
                raise UsageError(f"the table speaks version {version} of the protocol, and this kibitz {VERSION}")
            self.close()
            self._start = _understood(Start.of, message)
            self._bot = self._new_bot(self._start)
            return {"protocol": VERSION}
        if kind not in ("move", "end"):
            return None
        if self._start is None or self._bot is None:
            raise UsageError(f"a `start` must come before any `{kind}`")
        if kind == "move":
            if not message.get("legal"):
                raise UsageError("a `move` must list the `legal` moves")
            view = _understood(self._start.view, message)
            return {"move": _text(self._bot.choose(view), view.legal)}
        if isinstance(self._bot, hooks.Finishes):
            self._bot.finish(_understood(self._start.view, message))
        return None

    def close(self) -> None:
        bot, self._bot, self._start = self._bot, None, None
        hooks.close(bot)


def _understood(read: Callable[[Json], Read], message: Json) -> Read:
    try:
        return read(message)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise UsageError(f"this `{message['type']}` cannot be read: {cause}") from None


def _text(move: object, legal: tuple[int, ...]) -> str:
    """A move's text. A wrong move is passed on as it is, for the table to judge."""
    if hasattr(move, "__index__") and not isinstance(move, bool) and move in legal:
        return str(legal[legal.index(move)])
    return " ".join(map(str, move)) if isinstance(move, tuple | list) else str(move)


def serve(new_bot: Callable[[Start], Bot]) -> None:
    """Answer on standard output until standard input ends."""
    responder, text, output = Responder(new_bot), sys.stdout, sys.stdout.buffer
    try:
        for number, line in enumerate(sys.stdin.buffer, 1):
            if line.strip() and (answer := responder.answer(_parsed(line, number))):
                text.flush()
                output.write(orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE))
                output.flush()
    finally:
        responder.close()


def warm_up(game: str, bot: Bot | None = None) -> None:
    """Load the kernels that a game will need, so that no move is charged with that."""
    rules = GAMES[game].rules()
    table = GAMES[game].table(rules, [""] * rules.players, 0, 0)
    start = Start(game, rules, 0, table.players)
    if game not in CODECS:
        return
    CODECS[game].warm_up()
    for _ in range(_WARM_UP_MOVES):
        if not table.over:
            view = start.view(request(game, table.view(table.to_move)))
            getmembers(view)  # its properties have kernels of their own
            table.play(bot.choose(view) if bot else view.legal[-1])
    if table.over:
        hooks.finish(bot, table.view(0))


def _parsed(line: bytes, number: int) -> Json:
    try:
        message = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise UsageError(f"line {number} of the input is not JSON: {error.msg}") from None
    if not isinstance(message, dict):
        raise UsageError(f"line {number} of the input is not a JSON object")
    return message
