"""A finished game's log and review, as one visitor may see them. This is work for another process."""

from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import kibitz
from cardtable.games.events import Event, HandStart
from kibitz.arena.logs import log_of, log_opening
from kibitz.table.advice import parameters_in
from kibitz.table.registry import FACES

_SECONDS = 5  # of grading, for one review


def log_seen_by(game: str, log: str, seat: int | None) -> str:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "game.kibitz")).write_text(log, encoding="utf-8")
        events = list(kibitz.read(path).events())
    if (seen := FACES[game].as_seen(events, seat)) is events:
        return log
    game_of = {event.hand_id: event.game_id for event in events if isinstance(event, HandStart)}
    games: list[list[Event]] = [list(one) for _, one in groupby(seen, lambda event: game_of[event.hand_id])]
    return log_opening() + log_of(games)


def review_of(log: str, player: str | None, parameters: str) -> str:
    """Of one player's decisions, or for a spectator everyone's."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "game.kibitz")).write_text(log, encoding="utf-8")
        logs, page = kibitz.read(path), Path(folder, "review.html")
        players = [] if player is None else [player]
        reviews = kibitz.review(logs, players=players, parameters=parameters_in(parameters), budget=_SECONDS)
        kibitz.report(logs, page, reviews=reviews)
        return page.read_text(encoding="utf-8")
