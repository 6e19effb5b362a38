"""`ohhell-club`: the JSON of a club's scoring app. It has bids and scores, but neither cards nor tricks."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from logparse.games.ohhell.formats import is_club
from logparse.plugins import Log, OhHellHand, file_format

_MOST_AT_A_SMALL_TABLE = 6


def read(log: Log) -> None:
    if (game := log.json()) is None:
        return
    with log.reading(1, "the game"):
        names, played = log.players([player["name"] for player in game["players"]]), []
        time = datetime.fromisoformat(game["createdAt"]) if game.get("createdAt") else None
        for number, (line, hand) in enumerate(zip(log.lines_with('"handSize"'), game["rounds"], strict=False), 1):
            with log.reading(line, f"hand {number}"):
                if not hand["scored"]:
                    log.skip("a hand that was not played")
                    continue
                cells = {seat: cell for seat, cell in enumerate(hand["playerData"]) if cell.get("participating", True)}
                due = {seat: _due(cell, hand["handSize"], len(cells)) for seat, cell in cells.items()}
                played.append((line, hand, cells, {seat: int(cell["score"]) for seat, cell in cells.items()}, due))
        damaged = _damaged([player.get("score") for player in game["players"]], played)
        if damaged:
            whose = ", ".join(names[seat] for seat in damaged)
            log.warn(
                1,
                f"the scores of {whose} do not add up to their totals; those by the club's rules do, and count",
            )
        for line, hand, cells, logged, due in played:
            with log.reading(line):
                dealer = hand.get("dealerIndex")
                described = OhHellHand(
                    players=[names[seat] for seat in cells],
                    rules="sheet",
                    time=time,
                    goes_on=True,
                    size=hand["handSize"],
                    leader=(list(cells).index(dealer) + 1) % len(cells) if dealer in cells else None,
                    bids=[cell["bid"] for cell in cells.values()],
                    exact=[not cell["gotSet"] for cell in cells.values()],
                    points=[(due if seat in damaged else logged)[seat] for seat in cells],
                )
                log.add(line, described)


def _due(cell: Any, size: int, players: int) -> int:
    """A score by the club's rules, with its side bets."""
    bid, stake = cell["bid"], cell.get("confidence", 0)
    stake = (10 if bid else 5) if str(stake).strip().upper() == "MAX" else int(stake or 0)
    made = 10 + bid * bid if bid else size + (10 if players <= _MOST_AT_A_SMALL_TABLE else 5)
    return int((-stake if cell["gotSet"] else made + stake) - cell.get("tax", 0) - 2 * cell.get("deferred", False))


def _damaged(totals: Sequence[int | None], played: Sequence[Any]) -> list[int]:
    """The seats whose total agrees with the rules, and not with their logged scores."""
    logged, due = (
        [sum(hand[place].get(seat, 0) for hand in played) for seat in range(len(totals))] for place in (3, 4)
    )
    return [seat for seat, total in enumerate(totals) if logged[seat] != total == due[seat]]


FORMAT = file_format("ohhell-club", "The JSON of a club's Oh Hell scoring app", [OhHellHand], is_club, read)
