"""All that seats and spectators are sent, held against what the rules let each of them see.

What may be seen is worked out here from the game's log, with none of the code that draws the table.
"""

import asyncio
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import pairwise
from random import Random
from types import SimpleNamespace

import pytest

import kibitz
from cardtable.rules.cards import CARD_NAMES
from cardtable.rules.events import Seat
from kibitz.live.server import room
from kibitz.live.server.occupants import HouseBot
from logparse.formats.interface import each, hands_of
from tests.kibitz.live.servers import serving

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
    return [{CARD_NAMES[card] for card in scenes} for scenes in [*stages, known]]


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


@pytest.mark.slow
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


def first_turn_of_gin(folder, knock_limit):
    """What the second player and a spectator are sent from the first draw on, and what a reload shows meanwhile."""
    with serving(folder, seed=1) as server, ExitStack() as stack:
        table = server.table("gin", None, None, rules=f"knock_limit={knock_limit},first_offer=off")
        links = table["watch"], table["seats"][1]["link"], table["seats"][0]["link"]
        spectator, second, first = (stack.enter_context(server.visit(link)) for link in links)
        for _ in ("draw", "discard"):
            asked = first.until("table", lambda table: table["ask"])
            first.send(type="move", asked=asked["asked"], move=asked["ask"]["choices"][-1]["move"])
        assert first.until("table", lambda table: "discards" in str(table.get("lines")))
        for other in (spectator, second):
            other.until("table", lambda table: "draws" in str(table.get("lines")))
            other.texts[:-1] = []
        if knock_limit:
            asked = first.until("table", lambda table: table["ask"])
            assert asked["ask"]["choices"][0]["move"] == "knock"
            with server.visit(table["watch"]) as latecomer:
                arriving, drawn = latecomer.until("table"), json.loads(spectator.texts[0])
            assert (arriving["scene"], arriving["turn"]) == (drawn["scene"], 0)
            for other in (spectator, second):
                with pytest.raises(TimeoutError):
                    other.socket.recv(0.1)
            first.send(type="move", asked=asked["asked"], move="play_on")
        second.until("table", lambda table: table["ask"])
        spectator.until("table", lambda table: table["turn"] == 1)
        own = first.until("table", lambda table: table["turn"] == 1) if knock_limit else {"lines": []}
        assert own["lines"] == []  # its discard is not told twice
    sent = [json.loads(text.replace(f"limit {knock_limit}", "")) for text in spectator.texts + second.texts]
    return [message | dict.fromkeys(["id", "opened", "rules", "seconds"]) for message in sent]


def test_the_others_are_sent_the_same_whether_or_not_a_gin_player_could_knock(tmp_path):
    assert first_turn_of_gin(tmp_path / "could", 100) == first_turn_of_gin(tmp_path / "could not", 0)


def test_a_bots_thinking_is_hidden_within_the_tables_pace(tmp_path, monkeypatch):
    """A bot that thinks for longer when it could knock, or has a choice of cards, would otherwise show it."""
    waits, sleep, clock = [], asyncio.sleep, SimpleNamespace(now=0.0, time=time.time)
    clock.monotonic = lambda: clock.now
    choose, chance = HouseBot.choose, Random(1)

    async def think(bot, view):
        clock.now += chance.uniform(0, 2)
        return await choose(bot, view)

    async def wait(seconds):
        clock.now += seconds
        waits.append(clock.now)
        await sleep(0)

    monkeypatch.setattr(HouseBot, "choose", think)
    monkeypatch.setattr(room, "time", clock)
    monkeypatch.setattr(room, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": wait}))
    with serving(tmp_path, seed=1) as server:
        table = server.table("gin", "heuristic", "heuristic", rules="most_hands=1", pace=5)
        server.wait(f"/api/tables/{table['id']}", lambda table: table["status"] == "over")
    assert {round(later - earlier, 6) for earlier, later in pairwise(waits)} == {5}


@pytest.mark.slow
def test_the_reason_for_a_forfeit_is_served_only_to_its_seat_and_the_organiser(server):
    table = server.table("cribbage", None, None, rules="most_hands=1")
    with server.visit(table["seats"][0]["link"], "bot") as bot, server.visit(table["seats"][1]["link"]) as person:
        own, other = (client.until("welcome")["key"] for client in (bot, person))
        bot.until("start")
        bot.send(fault="crash", reason="no file /home/ann/secret.txt")
        person.play_as_person()
    assert "secret" not in "".join(person.texts)
    pages = [f"{table['watch']}/{page}" for page in ("log", f"log?key={other}", f"review?key={other}")]
    for path in [*pages, f"/api/tables/{table['id']}"]:
        text = str(server.call(path, token="")[1])
        assert ("crash" in text, "secret.txt" in text) == (True, False)
    assert '"no file secret.txt"' in server.call(f"{table['watch']}/log?key={own}", token="")[1]
    assert "/home/ann/secret.txt" in server.call(f"{table['watch']}/log")[1]
