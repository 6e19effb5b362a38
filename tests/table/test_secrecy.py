"""All that seats and spectators are sent, held against what the rules let each of them see.

What may be seen is worked out here from the game's log, with none of the code that draws the table.
"""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

import pytest

import kibitz
from cardtable.games.cards import CARD_NAMES
from cardtable.games.events import Seat
from logparse.format import each, hands_of

CARD = re.compile(r"(?<![\w])[A2-9TJQK][CDHS](?![\w])")
GAMES = {
    "ohhell": {"rules": "sizes=8", "seats": 4},
    "gin": {"rules": "most_hands=1", "seats": 2},
    "cribbage": {"rules": "most_hands=1", "seats": 2},
    "holdem": {"hands": 1, "seats": 4},
}


def turned_up(event, held):
    """The cards that an event shows to the whole table."""
    kind = type(event).__name__
    if kind == "Call":
        return set.union(*held.values())
    if kind == "Seat" or kind == "Stack" or (kind == "Draw" and not event.pickup):
        return set()
    if kind == "Discard" and hasattr(event, "cards"):  # to the crib
        return set()
    single = {getattr(event, field, None) for field in ("card", "upcard", "turned")} - {None}
    return single | set(getattr(event, "cards", ()))


def is_move(event):
    return type(event).__name__ in ("Bid", "Play", "Decline", "Draw", "Discard", "Action")


def knowledge(hand, seat):
    """The cards that the seat may know of before the first move, and after each."""
    known, held, stages = set(), {}, []
    for event in hand:
        if is_move(event):
            stages.append(set(known))
        if isinstance(event, Seat):
            held[event.seat] = set(event.cards)
        elif type(event).__name__ == "Draw":
            held[event.seat].add(event.card)
        known |= turned_up(event, held) | held.get(seat, set())
    return [{CARD_NAMES[card] for card in stage} for stage in [*stages, known]]


MOVE_TOLD = re.compile(
    r"\{\d\} (bids|leads|plays|passes|takes \[|draws|discards|lays away|folds|checks|calls|bets|raises)"
)


def leaks(texts, stages):
    """Each card that was sent before it could be known. A screen's own history says how far play had gone."""
    moves, found, seen = 0, [], set()
    for text in texts:
        message = json.loads(text)
        moves += sum(bool(MOVE_TOLD.match(line)) for line in message.get("history", message.get("lines", [])))
        seen |= (cards := set(CARD.findall(text)))
        found += cards - stages[moves]
    assert moves == len(stages) - 1
    assert seen == stages[-1]  # so the search for cards works, and nothing that may be seen is withheld
    return found


def leaks_to_bot(texts, hand, seat):
    stages, found, moves = knowledge(hand, seat), [], 0
    turns = (place for place, move in enumerate(filter(is_move, hand)) if move.seat == seat)
    for text in texts:
        message = json.loads(text)
        if message["type"] == "end":
            moves = len(stages) - 1
        elif message["type"] == "move" and "knock" not in message["legal"]:
            moves = next(turns)
        found += set(CARD.findall(text)) - stages[moves]
    assert next(turns, None) is None
    return found


def eager(chance):
    """Ends a hand of gin at the first chance, and otherwise plays at random."""
    return lambda legal: "knock" if "knock" in legal else chance.choice(legal)


@pytest.mark.parametrize("game", GAMES)
def test_no_seat_or_spectator_is_sent_a_card_before_it_may_see_it(server, game):
    terms = dict(GAMES[game])
    house = ["heuristic", "random"][: terms.pop("seats") - 2]
    for seed, seats in enumerate([[None, None, *house], [None, "heuristic", *house]] * 3):
        table = server.table(game, *seats, **terms)
        with ExitStack() as stack, ThreadPoolExecutor() as pool:
            spectator = stack.enter_context(server.visit(table["watch"]))
            spectator.until("table")
            person = stack.enter_context(server.visit(table["seats"][0]["link"]))
            playing = [pool.submit(spectator.play_as_person), pool.submit(person.play_as_person, eager(Random(seed)))]
            if bot := table["seats"][1]["link"] and stack.enter_context(server.visit(table["seats"][1]["link"], "bot")):
                bot.play_as_bot(eager(Random(-seed)))
            assert [one.result()["status"] for one in playing] == ["over", "over"]
        (hand,) = hands_of(list(kibitz.read(server.folder / "logs" / f"{table['id']}.kibitz").events()))
        assert leaks(spectator.texts, knowledge(hand, None)) == []
        assert leaks(person.texts, knowledge(hand, 0)) == []
        if bot:
            assert leaks_to_bot(bot.texts, hand, 1) == []


@pytest.mark.slow
def test_folded_cards_stay_hidden_in_the_log_that_is_served_after_the_game(server):
    table = server.table("holdem", None, "raiser", "raiser", "random", hands=6)
    with server.visit(table["seats"][0]["link"]) as person:
        key = person.until("welcome")["key"]
        assert server.call(f"{table['watch']}/log", token="")[0] == 409
        person.play_as_person()
    events = list(kibitz.read(server.folder / "logs" / f"{table['id']}.kibitz").events())
    for query, seat in (("", None), (f"?key={key}", 0), ("?key=0000", None)):
        _, log = server.call(f"{table['watch']}/log{query}", token="")
        for hand, text in zip(hands_of(events), log.split("\ngame ")[1:], strict=True):
            assert set(CARD.findall(text)) == knowledge(hand, seat)[-1]
    whole = set(CARD.findall(server.call(f"{table['watch']}/log")[1]))
    assert whole >= {str(card) for seat in each(Seat, events) for card in seat.cards}


def test_that_a_gin_player_could_knock_is_not_shown_to_the_other(server):
    table = server.table("gin", None, None, rules="knock_limit=100,first_offer=off")
    own, other = (seat["link"] for seat in table["seats"])
    with server.visit(table["watch"]) as spectator, server.visit(own) as first, server.visit(other, "bot"):
        for _ in ("draw", "discard"):
            asked = first.until("table", lambda table: table["ask"])
            first.send(type="move", asked=asked["asked"], move=asked["ask"]["choices"][-1]["move"])
        assert first.until("table", lambda table: table["ask"])["ask"]["choices"][0]["move"] == "knock"
        assert spectator.until("table", lambda table: "discards" in str(table.get("lines")))["turn"] == 1
