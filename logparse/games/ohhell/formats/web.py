"""`ohhell-web`: the JSON that campbellsoup37's browser game saves, a file a game."""

from typing import Any

from logparse.games.ohhell.formats import is_web, two_decks
from logparse.plugins import Card, Log, OhHellHand, file_format

_RANKS, _SUITS = dict(enumerate("23456789TJQKA", 2)), dict(enumerate("CDSH"))


def read(log: Log) -> None:
    if (game := log.json()) is None:
        return
    with log.reading(1, "the game"):
        if game.get("mode", "Oh Hell") != "Oh Hell":
            log.skip(f"a game of {game['mode']}")
            return
        players = sorted(game["players"], key=lambda player: player["index"])
        for number, (line, hand) in enumerate(zip(log.lines_with('"handSize"'), game["rounds"], strict=False)):
            with log.reading(line, f"hand {number + 1}"):
                if hand["isOver"]:
                    log.add(line, _described(log, game, players, number))
                elif number < len(game["trumps"]):
                    log.skip("an unfinished hand")


def _card(card: Any) -> Card:
    return Card.named(_RANKS[card["num"]] + _SUITS[card["suit"]])


def _described(log: Log, game: Any, players: list[Any], number: int) -> OhHellHand:
    hand, turned, decks = game["rounds"][number], game["trumps"][number], game["options"]["D"]
    turned = _card(turned[0] if isinstance(turned, list) else turned)
    tricks = list(zip(*(map(_card, player["plays"][number]) for player in players), strict=False))
    leaders, totals = game["leaders"][number], [[0, *player["scores"]] for player in players]
    two_decks.check(tricks, leaders, turned, decks)
    return OhHellHand(
        players=log.players([player["name"] for player in players]),
        rules=f"squared,decks={decks},teams={bool(game['options'].get('teams'))}",
        time=game["id"] / 1000 if isinstance(game.get("id"), int) else None,
        trump=turned.suit,
        turned=turned,
        leader=(hand["dealer"] + 1) % len(players),
        bids=[player["bids"][number] for player in players],
        tricks=two_decks.as_played(tricks, leaders) if decks == 1 and len(tricks) == hand["handSize"] else (),
        size=hand["handSize"],
        taken=[player["takens"][number] for player in players],
        points=[total[number + 1] - total[number] for total in totals],
    )


FORMAT = file_format("ohhell-web", "campbellsoup37's Oh Hell in the browser, a file a game", [OhHellHand], is_web, read)
