"""Hold'em's statistics, against a plain walk through each hand's events and against small worked examples."""

import csv
import re
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

import pytest

import kibitz
from cardtable.games.holdem.events import Act, Action, Board, Deal, Post, Result, Stack, Street
from logparse.formats.interface import each
from stats.games.holdem import stakes
from stats.summary.analysis import ANALYSES
from stats.summary.selection import by_kind
from tests.logparse.games.holdem.hands import PHH, STARS, edited, read_text


def chances(hand):
    """Each chance that a player had, and whether it was taken."""
    (deal,), names = each(Deal, hand), [seat.player for seat in each(Stack, hand)]
    left = [Decimal("inf") if seat.stack is None else seat.stack for seat in each(Stack, hand)]
    blinds = {post.seat: str(post.kind) for post in each(Post, hand) if str(post.kind) in ("small blind", "big blind")}
    for post in each(Post, hand):
        left[post.seat] -= post.amount
    late = {deal.button, (deal.button - 1) % deal.players, *blinds} - {
        s for s, kind in blinds.items() if kind == "big blind"
    }
    folded, out_early, aggressor = set(), set(), None
    for street, moves in groupby(each(Action, hand), key=lambda action: action.street):
        raisers, entered, checked, special, once = [], 0, set(), False, defaultdict(bool)
        for move in moves:
            seat, raises, folds = move.seat, move.kind >= Act.BET, move.kind == Act.FOLD
            others = any(left[one] > 0 for one in range(deal.players) if one != seat and one not in folded)
            able, found = raises or (left[seat] > move.to_call and others and not move.all_in), {}
            if street == Street.PREFLOP:
                once[seat, "vpip"] |= move.kind >= Act.CALL
                once[seat, "pfr"] |= raises
                found = {
                    "limp": (not entered and move.to_call > 0, move.kind == Act.CALL),
                    "three_bet": (len(raisers) == 1 and able, raises),
                    "four_bet": (len(raisers) == 2 and able, raises),
                    "fold_to_three_bet": (len(raisers) == 2 and raisers[0] == seat, folds),
                    "steal": (not entered and seat in late and able, raises),
                    "fold_to_steal": (special and entered == 1 and seat in blinds, folds),
                }
                special |= found["steal"] == (True, True)
                aggressor = seat if raises else aggressor
            else:
                found = {
                    "continuation_bet": (street == Street.FLOP and not raisers and seat == aggressor and able, raises),
                    "fold_to_continuation_bet": (special and len(raisers) == 1, folds),
                    "check_raise": (seat in checked and able, raises),
                    "aggression": (move.kind != Act.CHECK, raises),
                }
                special |= found["continuation_bet"] == (True, True)
            yield from ((names[seat], name, taken) for name, (had, taken) in found.items() if had)
            checked = checked | {seat} if move.kind == Act.CHECK else checked - {seat}
            raisers += [seat] * raises
            entered += not folds
            left[seat] = 0 if move.all_in else left[seat] - move.amount  # a table may have a cap
            folded |= {seat} if folds else set()
        yield from ((names[seat], name, taken) for (seat, name), taken in once.items())
        out_early = set(folded) if street == Street.PREFLOP else out_early
    for result in each(Result, hand):
        yield names[result.seat], "big_blinds_per_100", float(100 * result.net / deal.big_blind)
        if each(Board, hand) and result.seat not in out_early:
            yield names[result.seat], "went_to_showdown", result.showdown
        if result.showdown and not result.cashed_out:
            yield names[result.seat], "won_at_showdown", result.won > 0


def check_against_a_walk(reading):
    cases, summary = defaultdict(list), kibitz.statistics(reading)["holdem"]
    for _, hand in groupby(reading.events(), key=lambda event: event.hand_id):
        for player, name, taken in chances(list(hand)):
            cases[player, name].append(taken)
    names = {name for _, name in cases}
    assert len(names) == 15
    for player in summary.players:
        for name in names:
            found, taken = summary.get(player, name), cases[player, name]
            right = (len(taken), pytest.approx(sum(taken) / len(taken))) if taken else None
            assert (found and (found.n, found.value)) == right, (player, name)


@pytest.mark.slow
def test_each_rate_is_over_its_true_chances_with_short_stacks(tmp_path):
    kibitz.match("holdem", ["random"] * 5, games=400, seed=3, rules="limit,players=5,ante=1,stack=9", logs=tmp_path)
    check_against_a_walk(kibitz.read(tmp_path))


@pytest.mark.slow
def test_each_rate_is_over_its_true_chances_in_real_hands(shared):
    logs = kibitz.read(shared / "logs/holdem/pokerstars", shared / "logs/holdem/pokerstars_dialects")
    cash, tournaments, *_ = by_kind(logs.tables["holdem"], ANALYSES["holdem"].kind).values()
    for tables in (cash, tournaments):
        check_against_a_walk(replace(logs, tables={"holdem": tables}))


def test_an_all_in_on_the_turn_is_paid_at_its_average(tmp_path):
    summary = kibitz.statistics(read_text(tmp_path, STARS))["holdem"]
    # Only the three other queens save Cy, of 44 cards; the pot is 78 after the rake.
    adjusted = {"Ann": (78 * 41 / 44 - 40) / 2, "Bob": -0.5, "Cy": (78 * 3 / 44 - 40) / 2}
    for player, big_blinds in adjusted.items():
        assert summary.get(player, "adjusted_per_100").value == pytest.approx(100 * big_blinds)
        assert summary.running(player, "adjusted_big_blinds")["total"] == [pytest.approx(big_blinds, abs=0.005)]
    assert summary.get("Bob", "all_in_luck") is None


def test_a_short_stack_before_the_flop_plays_for_the_main_pot_alone(tmp_path):
    actions = PHH[PHH.index('  "p3 cbr') : PHH.index("]\nplayers")]
    shoved = edited(PHH, actions, '"p3 cbr 100", "p1 cc", "p2 cc", "d db 2c7d9c", "d db 3d", "d db 4h"')
    summary = kibitz.statistics(read_text(tmp_path, shoved))["holdem"]
    adjusted = {player: summary.get(player, "adjusted_per_100").value / 50 for player in summary.players}
    assert sum(adjusted.values()) == pytest.approx(0, abs=1e-6)
    assert adjusted["Bob"] == pytest.approx(0.68 * 60 - 20, abs=1.5)  # aces against kings and queens of their suits


def test_the_grid_leaves_out_hands_known_only_for_being_shown(tmp_path):
    by = {
        name: one["by"]
        for name, one in kibitz.statistics(read_text(tmp_path, STARS))["holdem"].as_json()["players"].items()
    }
    assert [*by["Ann"]["starting_hand"]["vpip"]] == ["AKo"]
    assert {name: [*hands] for name, hands in by["Cy"]["starting_hand"].items()} == {"shown_pfr": ["KQs"]}
    assert [[*by[name]["position"]["vpip"]] for name in ("Ann", "Bob", "Cy")] == [
        ["Button"],
        ["Small blind"],
        ["Big blind"],
    ]
    assert [*by["Ann"]["stake"]["big_blinds_per_100"]] == ["2 USD, no limit"]


def test_winnings_run_in_the_order_of_time_across_files(tmp_path):
    (tmp_path / "a.txt").write_text(STARS)
    (tmp_path / "b.txt").write_text(edited(STARS, "#1001", "#1002", "2024", "2023", "Ann", "Al", "Cy", "Ann"))
    assert kibitz.statistics(kibitz.read(tmp_path))["holdem"].running("Ann", "big_blinds")["total"] == [-20, -1]


def test_stakes_sort_by_size_and_are_named():
    sizes = ["0.02", "0.25", "2", "10", "2,500,000"]
    levels = [stakes.level("EUR", "fixed limit", Decimal(size.replace(",", ""))) for size in sizes]
    assert levels == sorted(levels)
    assert list(map(stakes.label, levels)) == [f"{size} EUR, fixed limit" for size in sizes]


@pytest.fixture(scope="module")
def a_year(tmp_path_factory):
    """Ann's own log: in July she wins 38 USD thirty times, and in a June tournament loses 40 chips ninety times."""
    lost = edited(STARS, "Hold'em", "Tournament #5, Hold'em", "/07/", "/06/", "$", "", "Dealt to Ann [Ah Kd]", "")
    lost = edited(lost, "Ann", "Al", "Cy", "Ann", "CARDS ***", "CARDS ***\nDealt to Ann [Kc Qc]")
    hands = [STARS] * 30 + [lost] * 90
    texts = (edited(hand, "#1001", f"#{number}", "Bob", f"=Bob{number}") for number, hand in enumerate(hands))
    (path := tmp_path_factory.mktemp("year") / "hands.txt").write_text("\n".join(texts))
    return path


def test_the_hero_comes_first_and_passing_opponents_are_left_out(cli, a_year):
    out = cli("stats", a_year).out
    assert out.splitlines()[3].split()[:2] == ["Ann", "120"]
    assert "... and 113 more players" in out
    assert "  - Ann is winning in cash games: 1900.0 (" in out
    assert "  - Ann is losing in tournaments: -2000.0 (" in out


@pytest.mark.slow
def test_figures_are_split_chosen_and_saved_for_a_spreadsheet(cli, a_year):
    def sheet(*options):
        return list(csv.DictReader(cli("stats", a_year, "--csv", *options).out.splitlines()))

    def anns(breakdown):
        rows = [row for row in sheet("--by", breakdown) if row["player"] == "Ann"]
        return [(row["level"], float(row["big_blinds_per_100.value"])) for row in rows]

    assert anns("month") == [("2024-07", 1900)]  # June has only her tournament
    assert anns("kind") == [("cash games", 1900), ("tournaments", -2000)]
    cash = sheet("--where", "unit = 'USD'")
    assert [cash[0][key] for key in ("player", "hands", "as_hero", "net.USD")] == ["Ann", "30", "30", "1140.000000"]
    assert {row["player"] for row in cash} == {"Ann", "Cy", *(f"'=Bob{number}" for number in range(30))}
    assert re.search(r"2 USD, no limit +1900.0", cli("stats", a_year, "--by", "stake").out)
    assert re.search(r"Went to showdown +100.0% .* 30 ", cli("stats", a_year, "--player", "Cy").out)


@pytest.mark.parametrize(
    ("options", "message"), [(["--by", "stakes"], "did you mean 'stake'"), (["--where", "units = 1"], "unit, site")]
)
def test_a_wrong_breakdown_or_condition_is_a_wrong_call(cli, a_year, options, message):
    ran = cli("stats", a_year, *options)
    assert (ran.status, message in ran.err) == (2, True)
