"""The messages carry a seat's whole view, and no more."""

import json
import random
from enum import Enum
from inspect import getmembers

import pytest

from cardtable.games.registry import GAMES
from cardtable.matches.protocol.messages import Start, ending, move_from, request, texts_of
from cardtable.matches.protocol.serving import Responder
from cardtable.players.entrants import entrant
from cardtable.rules.cards import Card
from cardtable.runtime.errors import IllegalMoveError, UsageError

TABLES = [
    ("ohhell", "sizes=1-12-5"),
    ("ohhell", "players=3,sizes=17-2,hook=off"),
    ("gin", "eaai,most_hands=4"),
    ("gin", "monash,most_hands=3"),
    ("cribbage", "standard"),
    ("cribbage", "short,pegging=off"),
    ("holdem", "limit"),
    ("holdem", "one-three,players=6,ante=1,stack=14"),
]


def sent(message):
    return json.loads(json.dumps(message))


def positions(game, rules, kind="random"):
    """Tables as they stand before each move, and at the end."""
    rules = GAMES[game].rules(rules)
    for seed in range(30 if game == "holdem" else 2):
        table = GAMES[game].table(rules, list("abcdef"[: rules.players]), seed, seed)
        bot = entrant(game, kind).new_bot(seed)
        while not table.over:
            yield table
            table.play(bot.choose(table.view(table.to_move)))
        yield table


def plain(value):
    if isinstance(value, Card | Enum):
        return value.name.lower() if type(value).__name__ == "Street" else str(value)
    if type(value).__name__ in ("PastHand", "LastHand"):
        return {key: plain(one) for key, one in value._asdict().items()}
    return list(map(plain, value)) if isinstance(value, tuple) else value


def properties(view):
    found = {name: getattr(view, name) for name, one in getmembers(type(view)) if isinstance(one, property)}
    return found | {"seat": view.seat}


@pytest.mark.slow
@pytest.mark.parametrize(("game", "rules"), TABLES)
def test_a_message_has_all_that_the_view_has_and_gives_it_back(game, rules):
    for table in positions(game, rules):
        seat = random.Random(len(table.events)).randrange(len(table.players)) if table.over else table.to_move
        view, start = table.view(seat), Start.of(sent(Start(game, table.rules, seat, table.players).message()))
        message = sent((ending if table.over else request)(game, view))
        expected = {name: plain(value) for name, value in properties(view).items()}
        assert message["view"] == expected
        restored = start.view(message)
        assert properties(restored) == properties(view)
        assert list(map(str, restored.legal)) == list(map(str, view.legal))
        assert sent(ending(game, restored))["view"] == message["view"]


@pytest.mark.parametrize(("game", "rules"), TABLES[::2])
@pytest.mark.parametrize("kind", ["heuristic", "search:samples=8,ms=99999"])
def test_our_players_choose_the_same_from_the_messages_alone(game, rules, kind):
    new_bot = entrant(game, kind).new_bot
    direct, responder, compared = new_bot(7), Responder(lambda start: new_bot(start.salt)), 0
    for table in positions(game, rules, "heuristic"):
        if not compared:
            assert responder.answer(sent(Start(game, table.rules, 0, table.players, 7).message())) == {"protocol": 1}
        if not table.over:
            view, compared = table.view(table.to_move), compared + 1
            assert responder.answer(sent(request(game, view))) == {"move": str(direct.choose(view))}
    assert compared > 40


def test_a_move_may_be_spelt_loosely():
    pairs, bids = (next(positions(*one)) for one in (TABLES[4], TABLES[0]))
    pair = pairs.legal_moves()[3]
    low, high = map(str, pair.cards)
    for spelling in (f"{low} {high}", f"{high}  {low}".lower(), [high, low]):
        assert move_from(spelling, pairs.legal_moves()) == pair
    assert move_from(1, bids.legal_moves()) == move_from("1", bids.legal_moves()) == 1
    assert texts_of((Card(1),)) == ["2C"]
    for wrong in (True, None, 1.5, "2C", "", [], {"bid": 1}):
        with pytest.raises(IllegalMoveError, match="the legal moves were 0, 1"):
            move_from(wrong, bids.legal_moves())


@pytest.mark.parametrize(
    ("messages", "complaint"),
    [
        ([{"type": "start", "protocol": 2}], "version 2"),
        ([{"type": "start", "protocol": 1}], "'rules' is missing"),
        ([{"type": "move"}], "a `start` must come before"),
        ([None, {"type": "move", "legal": []}], "must list"),
        ([None, {"type": "move", "legal": ["take"], "view": {"seat": 0}}], "'mover' is missing"),
    ],
)
def test_a_wrong_message_is_named(messages, complaint):
    responder = Responder(lambda start: entrant("gin", "random").new_bot(0))
    *before, last = (one or Start("gin", GAMES["gin"].rules(), 0, "ab").message() for one in messages)
    assert responder.answer({"type": "news"}) is None
    for message in before:
        responder.answer(message)
    with pytest.raises(UsageError, match=complaint):
        responder.answer(last)
