"""Seeded logs in every format, and ways to compare what is read from them."""

import csv
import io
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import kibitz
from cardtable.matches.match import Match

PLAYERS = {
    "ohhell": ["baseline", "random", "baseline", "random"],
    "gin": ["baseline", "ladder"],
    "cribbage": ["baseline", "random"],
}
# A short name for each pairing of a game and a format.
KINDS = {
    "monash-ohhell": ("ohhell", "monash-ohhell"),
    "kibitz-ohhell": ("ohhell", "kibitz"),
    "eaai-gin": ("gin", "eaai-gin"),
    "monash-gin": ("gin", "monash-gin"),
    "kibitz-gin": ("gin", "kibitz"),
    "melbourne-cribbage": ("cribbage", "melbourne-cribbage"),
    "cribbage-console": ("cribbage", "cribbage-console"),
    "kibitz-cribbage": ("cribbage", "kibitz"),
}


def quick_first(cases, quick=1):
    """A test's cases, of which all but the first few are left to the slow run."""
    return [
        pytest.param(*case if isinstance(case, tuple) else [case], marks=[pytest.mark.slow] * (place >= quick))
        for place, case in enumerate(cases)
    ]


@cache
def generated(kind, games=1, seed=1):
    """The files of a match, by name. Of Oh Hell's four views of it, or Melbourne's two seatings, only the first."""
    game, log_format = KINDS[kind]
    games *= 16 if kind == "melbourne-cribbage" else 1  # its game is one hand
    with TemporaryDirectory() as folder:
        kibitz.match(game, PLAYERS[game], games=games, seed=seed, logs=folder, log_format=log_format)
        files = sorted(Path(folder).iterdir(), key=lambda file: (len(file.name), file.name))
        return {
            file.name: file.read_text()
            for file in files[: 1 if kind in ("monash-ohhell", "melbourne-cribbage") else None]
        }


def main_file(kind, games=1, seed=1):
    return next(iter(generated(kind, games, seed).items()))


def put(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def resaved(text, change=list, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(change, csv.reader(text.splitlines())))
    return out.getvalue()


def played(game, players, games, rules="", seed=1):
    """The table's own events, game after game."""
    match = Match.between(game, players, rules=rules, seed=seed)
    return [event for index in range(games) for event in match.play_game(index).events]


def facts(events):
    """The events, apart from where they were read and how their hands are numbered."""
    return [replace(event, file="", line=0, hand_id=0) for event in events]


def rows(reading, *, without=("file", "line")):
    return {
        (game, name): table.drop(without, strict=False).rows()
        for game, tables in reading.tables.items()
        for name, table in tables.items()
    }


def figures(reading):
    """Each game's hands, and each player's counts in `kibitz stats`."""
    games = {game: summary.as_json() for game, summary in kibitz.statistics(reading).items()}
    return {
        game: {"hands": found["hands"], **{player: _counts(its) for player, its in found["players"].items()}}
        for game, found in games.items()
    }


def _counts(figures):
    return {key: value for key, value in figures.items() if isinstance(value, int)}
