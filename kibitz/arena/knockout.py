"""Single elimination: the draw, who goes on from each table, and the bracket as text."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeAlias

from rich.cells import cell_len

from kibitz.arena.pairings import shuffled
from kibitz.arena.plan import Plan

# Each player's points and total score at a round's table, if it has been played out.
TableScores: TypeAlias = Callable[[int, Sequence[str]], Mapping[str, tuple[float, float]] | None]

TIE_BREAK = "The most points go on. A tie on points goes to the higher total score, and a tie on that is drawn by lot."


@dataclass(frozen=True)
class Matchup:
    """A place in the bracket. A player that is not yet known is None, and one alone has a bye."""

    players: tuple[str | None, ...]
    winner: str | None = None
    points: Mapping[str, float] = field(default_factory=dict)
    decided_by: str | None = None  # bye, points, score or lot


Bracket: TypeAlias = list[list[Matchup]]  # by round


def bracket(plan: Plan, scores_at: TableScores, drawn: Container[tuple[int, str]]) -> Bracket:
    """The knockout so far. `drawn` has the round and name of each player who has been given a fixture."""
    names = list(plan.entrants)
    seeds = names if plan.seeded else shuffled(names, Random(plan.seed_for("draw")))
    groups: list[tuple[str | None, ...]] = [
        tuple(seeds[one] for one in group) for group in draw(len(seeds), plan.seats)
    ]
    rounds: Bracket = []
    while not rounds or len(rounds[-1]) > 1:
        rounds.append([_settled(plan, len(rounds) + 1, group, scores_at, drawn) for group in groups])
        winners = [matchup.winner for matchup in rounds[-1]]
        groups = [tuple(winners[first : first + plan.seats]) for first in range(0, len(winners), plan.seats)]
    return rounds


def draw(count: int, seats: int) -> list[tuple[int, ...]]:
    """The first round, by seed. The best have the byes, and meet as late as they can. At most one table is short."""
    heads = [0]
    while len(heads) * seats < count:
        size = len(heads)
        heads = [row * size + (size - 1 - head if row % 2 else head) for head in heads for row in range(seats)]
    rest = range(len(heads), count)
    return [(head, *rest[(len(heads) - 1 - head) * (seats - 1) :][: seats - 1]) for head in heads]


def _settled(
    plan: Plan,
    round_number: int,
    players: tuple[str | None, ...],
    scores_at: TableScores,
    drawn: Container[tuple[int, str]],
) -> Matchup:
    if len(players) == 1:
        return Matchup(players, players[0], decided_by="bye")
    known = [name for name in players if name]
    if len(known) < len(players) or not (earned := scores_at(round_number, known)):
        return Matchup(players)
    by_lot = shuffled(known, Random(plan.seed_for("lot", round_number, *known)))
    # One who has gone on stays the winner, though a later release of kibitz may count the points otherwise.
    first, second, *_ = sorted(by_lot, key=lambda name: ((round_number + 1, name) in drawn, earned[name]), reverse=True)
    decided_by = (
        "points" if earned[first][0] != earned[second][0] else "score" if earned[first] > earned[second] else "lot"
    )
    return Matchup(players, first, {name: earned[name][0] for name in known}, decided_by)


def picture(rounds: Bracket) -> str:
    """The bracket as text, from left to right. Beside a name are its points at the table that the line leads to."""
    branches = [
        ([""], 0) for matchup in rounds[0] for _ in matchup.players
    ]  # each one's lines, and the row that goes on
    for depth, matchups in enumerate(rounds):
        labels = [_label(matchup, name) for matchup in matchups for name in matchup.players]
        width, ends = max(map(cell_len, labels)) + 2, iter(zip(branches, labels, strict=True))
        branches = [_joined([next(ends) for _ in matchup.players], width, apart=depth > 0) for matchup in matchups]
    (lines, row), winner = branches[0], rounds[-1][0].winner
    lines[row] += winner or "?"
    return "\n".join(line.rstrip() for line in lines)


def _label(matchup: Matchup, name: str | None) -> str:
    points = f" {round(matchup.points[name], 2):g}" if name and name in matchup.points else ""
    how = {"bye": " (bye)", "score": " (on score)", "lot": " (by lot)"}.get(matchup.decided_by or "", "")
    return f"{name or '?'}{points}{how * (name == matchup.winner)}"


def _joined(branches: Sequence[tuple[tuple[list[str], int], str]], width: int, apart: bool) -> tuple[list[str], int]:
    lines: list[str] = []
    rows: list[int] = []
    for (its_lines, its_row), label in branches:
        if lines and (apart or len(branches) == 2):
            lines.append(" " * cell_len(lines[0]))
        rows.append(len(lines) + its_row)
        stretch = f"{label} ".ljust(width + len(label) - cell_len(label), "─")
        lines += [line + (stretch if row == its_row else " " * width) for row, line in enumerate(its_lines)]
    top, bottom, middle = rows[0], rows[-1], (rows[0] + rows[-1]) // 2
    joints = dict.fromkeys(range(top, bottom), "│  ") | dict.fromkeys(rows, "┤  ") | {top: "┐  ", bottom: "┘  "}
    joints[middle] = "── " if top == bottom else "┼─ " if middle in rows else "├─ "
    return [line + joints.get(row, "   ") for row, line in enumerate(lines)], middle
