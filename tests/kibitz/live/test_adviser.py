"""The adviser, fed what one seat sees of games that were really played."""

import pytest

import kibitz
from cardtable.games.registry import GAMES
from cardtable.matches.protocol.messages import request
from cardtable.players.entrants import entrant
from cardtable.players.parameters import Parameters
from cardtable.rules.events import HandStart, Seat
from cardtable.runtime.errors import UsageError
from kibitz.live.adviser import Entries, Position
from kibitz.live.table_ui import TABLE_UIS
from logparse.formats.interface import each, hands_of
from tests.kibitz.live.witness import WITNESSES

NAMES = ["Ann", "Bob", "Cy", "Di"]


def played(game, rules, bots, seed):
    """A finished table, and each view in which each seat chose."""
    rule_set = GAMES[game].rules(rules)
    table = GAMES[game].table(rule_set, NAMES[: rule_set.players], seed, seed * rule_set.players)
    players, views = [entrant(game, bot).new_bot(seed) for bot in bots], []
    while not table.over:
        views.append(table.view(table.to_move))
        table.play(players[table.to_move].choose(views[-1]))
    return table, views


def after(game, entries, names=NAMES[:2], rules="", seat=0):
    entries = [entry.replace("+", " ") for entry in entries.split()] if isinstance(entries, str) else entries
    return Position.after(Entries(game=game, rules=rules, names=names, seat=seat, entries=entries))


def read(position, folder):
    (folder / "game.kibitz").write_text(position.log())
    logs = kibitz.read(folder / "game.kibitz")
    assert list(logs.problems) == []
    return list(logs.events())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rules", "bots"),
    [
        ("ohhell", "sizes=3-12-1", ["heuristic", "random", "baseline", "random"]),
        ("gin", "eaai", ["heuristic", "baseline"]),
        ("gin", "oklahoma,most_hands=3", ["random", "baseline"]),
        ("gin", "monash,most_hands=3", ["random", "random"]),
        ("cribbage", "standard", ["heuristic", "random"]),
        ("cribbage", "short,pegging=off", ["baseline", "random"]),
        ("holdem", "limit,players=4", ["baseline", "random", "random", "baseline"]),
        ("holdem", "limit,players=3,stack=7", ["baseline", "random", "raiser"]),
    ],
)
def test_a_mirrored_game_has_the_real_games_views_and_scores(game, rules, bots, tmp_path):
    for seed in range(8):
        (table, views), me = played(game, rules, bots, seed), seed % len(bots)
        entries = [str(one) for hand in hands_of(table.events) for one in WITNESSES[game](hand, me)]
        mirror = TABLE_UIS[game].mirror(GAMES[game], table.rules, table.players, me, TABLE_UIS[game].ask)
        questions, mirrored = mirror.questions(), []
        for entry in [None, *entries[:-1]]:
            mirrored.append(questions.send(entry).view)
        own = [request(game, view) for view in views if view.seat == me]
        assert [request(game, view) for view in mirrored if view] == own
        position = after(game, entries, list(table.players), rules, me)
        assert (position.refused, position.taken) == (None, len(entries))
        assert position.mirror.table.totals == table.totals
        assert position.picture()["scene"].sheet
        if seed < 1:
            events = read(position, tmp_path)
            assert len(each(HandStart, events)) == len(each(HandStart, table.events))
            logged, dealt = (
                [one.cards for one in each(Seat, them) if one.seat == me] for them in (events, table.events)
            )
            assert logged == dealt


GIN = "seat1 AC 2C 3C 7D 7H 7S KC KD 9H 4S QS"
CRIBBAGE = "5C 5D TH KS 2C 3C 2C+3C"


@pytest.mark.parametrize(
    ("game", "entries", "refusal"),
    [
        ("holdem", "seat0 AS AS", "[AS] has been entered already"),
        ("holdem", "seat0 AS KD call call 2C KD", "[KD] is in your hand"),
        ("holdem", "seat0 AS KD call call 2C 3C 4C call call 3C", "[3C] is on the board"),
        ("holdem", "seat0 AS KD call fold", "That is not one of the answers"),
        ("gin", f"{GIN} take QS", "[QS] has only just been taken, and may not be thrown back"),
        ("gin", f"{GIN} take 7D", "[7D] is in your hand"),
        ("gin", f"{GIN} take 5D stock QS", "[QS] was picked up by {1}"),
        ("gin", f"{GIN} take 5D stock 5D", "[5D] is in the discard pile"),
        ("gin", f"{GIN} take 5D take 5D", "[5D] cannot be played now"),
        ("gin", f"{GIN} take knock 5D JS TS 2H 3H 4H 8C 8D 9C KH", "[KH] would leave {1} 35 deadwood, which is too"),
        ("cribbage", f"seat0 {CRIBBAGE} 2C", "[2C] was dealt to you"),
        ("cribbage", f"seat0 {CRIBBAGE} 9D QH 5C 8S 5D 4H", "[4H] would take the count past 31"),
        ("cribbage", f"seat1 {CRIBBAGE} 9D TH QH 5C go 5D 6H", "[6H] cannot be with {1}, who said go"),
        ("ohhell", "seat0 AS KS 2D 2D", "[2D] is in your hand"),
        ("ohhell", "seat0 AS KS 2D 9H 1 0 0 AS 9H", "[9H] was turned for trumps"),
        ("ohhell", "seat0 AS KS 2D 9H 1 0 0 AS 3C 3C", "[3C] has been played already"),
        ("ohhell", "seat0 AS KS 2D 9H 1 0 0 AS 3C 4S KS 5S", "[5S] cannot be with {1}, who has failed to follow"),
        ("ohhell", "seat0 AS KS 2D 9H 1 0 2", "That is not one of the answers"),
    ],
)
def test_an_impossible_entry_is_refused_by_name_and_those_before_it_stand(game, entries, refusal):
    position = after(game, entries, NAMES[: 3 if game == "ohhell" else 2])
    assert position.refused.startswith(refusal)
    assert position.taken == len(entries.split()) - 1


def test_a_revoke_is_refused_when_the_unseen_cards_prove_it():
    mine, rules = "AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S AH KH QH JH", "players=3,sizes=17"
    entries = f"seat0 {mine} 2C 9 0 0 AH 3C"  # the nine other hearts must all be with Cy
    assert after("ohhell", entries, NAMES[:3], rules).refused is None
    assert "would not fit" in after("ohhell", f"{entries} 4C", NAMES[:3], rules).refused


def test_mucked_and_folded_cards_stay_unknown_in_the_log(tmp_path):
    hand = "seat0 AS KD call call 2C 3D 9H call call JS call call QS call call mucks"
    position = after("holdem", f"{hand} seat1 7C 2D fold seat0 5C")
    assert position.picture()["entered"] == ["5C"]
    events = read(position, tmp_path)
    assert [seat.cards and len(seat.cards) for seat in each(Seat, events)] == [2, None, 2, None]
    assert sum(event.net for event in events if hasattr(event, "net") and event.seat == 0) == 3


def test_there_is_no_log_before_a_hand_is_finished():
    with pytest.raises(UsageError, match="no hand is finished"):
        after("gin", GIN).log()


def advice_after(game, entries, names=NAMES[:2], parameters="bundled"):
    return after(game, entries, names).advice(parameters)


def test_plain_positions_get_the_plain_move_with_the_games_own_reasons():
    nuts = advice_after("holdem", "seat0 AS KS call call QS JS TS call call 2D call call 3D raise")
    assert nuts.choice.move == "raise"
    assert [value for _, value in nuts.reasons.figures[:3]] == ["100%", "0% / 0%", "33%"]
    assert nuts.reasons.figures[3][0].startswith("Triple")
    meld = advice_after("gin", "seat1 AC 2C 3C 7D 7H 7S KC KD 9H 4S QS take KH")
    assert meld.choice.move == "take"
    likely = dict(meld.reasons.likely)
    assert likely.pop("QS") == 1
    assert next(iter(likely)) in ("QC", "QD", "QH", "JS", "TS")
    fives = advice_after("cribbage", "seat1 5C 5D 5H JS 2C 9D")
    assert fives.choice.move == "2C 9D"
    assert "14 points" in fives.reasons.lines[0]
    assert advice_after("ohhell", "seat0 AS KS QS 2S", NAMES[:3]).choice.move == "3"


@pytest.mark.slow
def test_what_the_parameter_file_knows_of_an_opponent_changes_the_advice(tmp_path):
    for name, bot in {"Rock": "random:fold=0.7,call=0.3,raise=0", "Bob": "raiser"}.items():
        kibitz.match("holdem", [f"{name}={bot}", "random"], games=400, logs=tmp_path / "logs" / name)
    kibitz.save(kibitz.tune(kibitz.read(tmp_path / "logs"), budget=0).parameters, file := tmp_path / "known.toml")
    assert {"Rock", "Bob"} <= Parameters.load(file)["holdem"].clones().keys()
    rock, maniac, stranger = (
        advice_after("holdem", "seat0 7C 2D call call KS 9H 4H call", ["Me", name], str(file))
        for name in ("Rock", "Bob", "Stranger")
    )
    assert "{1} is known from 400 hands" in rock.players[0]
    assert stranger.players == []
    assert (rock.choice.label, maniac.choice.label) == ("Bet 2", "Check")
    assert rock.reasons.figures != stranger.reasons.figures
