"""A closed table's log, picture and review, as one visitor may see them. This is work for another process."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import orjson

import kibitz
from cardtable.rules.events import Event, HandStart
from cardtable.runtime.scratch import scratch_folder
from kibitz.arena.logs import log_of, log_opening, with_own_reasons
from kibitz.jobs.analysing import analyse
from kibitz.live.advice import parameters_in
from kibitz.live.server.screens import LINES_SENT
from kibitz.live.table_setup import TableSetup
from kibitz.live.table_ui import TABLE_UIS

_SECONDS = 5  # of grading, for one review


def log_seen_by(game: str, log: str, players: Sequence[str], seat: int | None) -> str:
    """The log without the cards and the reasons for forfeits that stay secret from a seat, or from a spectator."""
    log = with_own_reasons(log, None if seat is None else players[seat])
    events = _events_of(log)
    if (seen := TABLE_UIS[game].as_seen(events, seat)) is events:
        return log
    game_of = {event.hand_id: event.game_id for event in events if isinstance(event, HandStart)}
    games: list[list[Event]] = [list(one) for _, one in groupby(seen, lambda event: game_of[event.hand_id])]
    return log_opening() + log_of(games)


def picture_of(setup: TableSetup, log: str, seat: int | None) -> str:
    """The `scene` and `history` that a seat, or a spectator, had after the log's last hand, as JSON."""
    scenes = setup.scenes(seat)
    history = scenes.follow(_events_of(log))
    return orjson.dumps({"scene": scenes.scene(), "history": history[-LINES_SENT:]}).decode()


def review_of(log: str, player: str | None, parameters: str, table: str) -> str:
    """A report that reviews one player's decisions, or for a spectator everyone's. It links back to the `table`."""
    with _as_file(log) as path:
        logs, page = kibitz.read(path), path.with_name("review.html")
        players = [] if player is None else [player]
        reviews = kibitz.review(logs, players=players, parameters=parameters_in(parameters), budget=_SECONDS)
        analyse(logs, form=True, room=0).write_report(page, reviews, back=table)
        return page.read_text(encoding="utf-8")


def _events_of(log: str) -> list[Event]:
    with _as_file(log) as path:
        return list(kibitz.read(path).events())


@contextmanager
def _as_file(log: str) -> Iterator[Path]:
    with scratch_folder() as folder:
        (path := folder / "game.kibitz").write_text(log, encoding="utf-8")
        yield path
