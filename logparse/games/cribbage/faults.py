"""What the referee and the auditor found, in plain words: what was logged, what is right, and why."""

from collections.abc import Callable
from typing import Any, TypeAlias

import polars as pl

from cardtable.games.cribbage.events import Reason
from cardtable.games.cribbage.items import is_run, pips_of
from cardtable.games.cribbage.scoring import LIMIT, suited
from cardtable.rules.cards import CARDS, cards_of, in_rank_order
from logparse.formats.interface import PLACE
from logparse.games.cribbage import records, transcript
from logparse.games.cribbage.records import FIRST_SHOW
from logparse.pipeline.problems import Cause, Diagnostics

Row: TypeAlias = dict[str, Any]

_SHOWS = ("the non-dealer's hand", "the dealer's hand", "the crib")
_NAMES = {
    Reason.HEELS: "heels",
    Reason.FIFTEEN: "fifteen",
    Reason.THIRTY_ONE: "thirty-one",
    Reason.GO: "go",
    Reason.PAIR: "a pair",
    Reason.RUN: "a run",
    Reason.FLUSH: "a flush",
    Reason.NOBS: "nobs",
}
_FAULTS = {
    records.NOT_SIX: "a deal must be six different cards",
    records.NOT_TWO: "a discard must be two different cards",
    records.NOT_FOUR: "a show must be four different cards and the starter",
    records.CARD_TWICE: "the {card} is already in play",
    records.NOT_HELD: "player {seat} does not hold the {card}",
    records.SAID_OTHERWISE: "an earlier line of this hand gives other cards",
    records.NO_PEGGING: "under these rules there is no pegging",
}


def fault(row: Row) -> Cause:
    message = _FAULTS[row["fault"]].format(seat=row["seat"], card="{card}")
    return Cause(message, card=row["fault_card"] if row["fault_card"] >= 0 else None)


def fragment(row: Row) -> Cause:
    lacking = [] if row["dealer"] is not None else ["its first line"]
    for what, seats in (("deal", row["deals"]), ("discard", row["discards"])):
        lacking += [f"the {what}s"] if not seats else [f"player {seats & 1}'s {what}"] * (seats != 3)
    lacking += ["the starter"] * (row["cut"] < 0)
    lacking += [f"{8 - row['plays']} of the 8 plays"] * (row["pegging"] and row["plays"] < 8)
    unshown = [name for show, name in enumerate(_SHOWS) if not row["shows"] >> show & 1]
    lacking += ["the three shows"] if len(unshown) == 3 else [f"the show of {name}" for name in unshown]
    return Cause(f"this is a fragment of a hand, and does not count: it lacks {_listed(lacking)}")


def warn(hands: pl.DataFrame, steps: pl.DataFrame, events: pl.DataFrame, diagnostics: Diagnostics) -> None:
    """Warn of each oddity and wrong score.

    Fragments are audited too, as far as they go: an unfinished program's scorer needs it most.
    """
    facts = hands.select(*PLACE, "hand_index", "whole", "last_action", "target")
    wrong = (pl.col("kind") == transcript.CLAIM) & (pl.col("verdict") != records.RIGHT)
    noted = steps.filter(wrong | (pl.col("oddities") != 0)).join(facts, on=PLACE, maintain_order="left")
    diagnostics.report("warning", noted.filter(pl.col("oddities") != 0, pl.col("verdict") != records.TWICE), _oddity)

    # The claims at the end of a fragment may be for what it lacks.
    beyond = (pl.col("whole") == 0) & (pl.col("action") == pl.col("last_action"))
    claims = noted.filter(wrong, ~beyond | (pl.col("verdict") != records.UNMATCHED))
    awards = events.select(pl.all().name.prefix("due_"))[claims["award"]]
    diagnostics.report("warning", claims.hstack(awards), _wrong_claim)
    unclaimed = events.filter(pl.col("unclaimed") > 0).join(facts, on="hand_index", maintain_order="left")
    diagnostics.report("warning", unclaimed, _unclaimed)

    ended = hands.filter(pl.col("ends_at") >= 0, whole=1, whole_deals=0)
    diagnostics.report("warning", ended.hstack(events.select("line", "seat")[ended["ends_at"]]), _unnoticed_end)
    follows = pl.all_horizontal(pl.col("source", "game") == pl.col("source", "game").shift())
    follows &= (pl.col("hand_index").diff() == 1) & (pl.col("whole").shift() == 1)
    hands = hands.with_columns(line="hand", before_0=pl.col("end_0").shift(), before_1=pl.col("end_1").shift())
    moved = (pl.col("before_0") != pl.col("total_0")) | (pl.col("before_1") != pl.col("total_1"))
    diagnostics.report("warning", hands.filter(follows & moved), _broken_totals)


def _oddity(row: Row) -> Cause:
    return Cause("; ".join(words(row) for flag, words in _ODDITIES.items() if row["oddities"] & flag))


def _wrong_claim(row: Row) -> Cause:
    """Describe a wrong claim. The row also has the columns of its award, if any, as `due_...`."""
    named = "" if row["reason"] < 0 else f" for {_NAMES[row['reason']]}"
    logged = f"player {row['seat']} is given {row['number']}{named}"
    if row["verdict"] == records.TWICE:
        return Cause(f"{logged} a second time, but the same points count only once")
    if row["verdict"] == records.UNMATCHED:
        return Cause(f"{logged}, but 0 is right: {_why_not(row)}")
    award = {name.removeprefix("due_"): value for name, value in row.items() if name.startswith("due_")}
    right = {
        records.MISNAMED: f"they are for {_NAMES[award['reason']]}",
        records.WRONG_PLAYER: f"they are player {award['seat']}'s",
        records.WRONG_POINTS: f"{award['points']} is right",
    }[row["verdict"]]
    return Cause(f"{logged}, but {right}: {_why(award)}")


def _unclaimed(row: Row) -> Cause:
    logged, where = row["points"] - row["unclaimed"], ""
    if row["action"] >= FIRST_SHOW:
        where = f" in {_SHOWS[row['action'] - FIRST_SHOW]}"
    given = f"player {row['seat']} is given {logged or 'nothing'} for {_NAMES[row['reason']]}{where}"
    return Cause(f"{given}, but {row['points']} is right: {_why(row)}")


def _unnoticed_end(row: Row) -> Cause:
    return Cause(
        f"by the rules player {row['seat']} reaches {row['target']} here and wins, but the log does not end so"
    )


def _broken_totals(row: Row) -> Cause:
    left = f"the hand before left them at {row['before_0']} and {row['before_1']}"
    return Cause(f"this hand starts with scores of {row['total_0']} and {row['total_1']}, but {left}")


def _wrong_total(row: Row) -> str:
    if row["kind"] == transcript.LOGGED:
        return f"player {row['seat']} was given {row['number']} points, but the cards give {row['due']}"
    if row["kind"] == transcript.SHOW_TOTAL:
        return f"the show's total is logged as {row['total']}, but its points add up to {row['due']}"
    logged = f"player {row['seat']}'s total is logged as {row['total']}"
    if row["kind"] == transcript.TOTAL:
        return f"{logged}, but the points logged bring it to {row['due']}"
    return f"{logged}, but {row['due'] - row['number']} and these {row['number']} make {row['due']}"


_ODDITIES: dict[int, Callable[[Row], str]] = {
    records.REPEATED: lambda _: "this repeats an earlier line of the hand, and counts once",
    records.EARLY_GO: lambda _: "a new count starts here, though a card could still be played on the last one",
    records.OUT_OF_TURN: lambda row: f"player {row['seat']} plays out of turn; the cards are scored as logged",
    records.WRONG_COUNT: lambda row: (
        f"the count is logged as {row['number']}, but it is {row['about_count']}, from {_cards(row['about'])}"
    ),
    records.WRONG_SHOW: lambda row: (
        f"{_SHOWS[row['action'] - FIRST_SHOW]} is shown as {_cards(row['cards'])}, but it is {_cards(row['about'])}"
    ),
    records.WRONG_SEAT: lambda row: f"this show is logged as player {row['seat']}'s, but it is player {row['due']}'s",
    records.WRONG_STARTER: lambda row: (
        f"the starter is shown as {CARDS[row['card']]}, but it is {CARDS[row['about_count']]}"
    ),
    records.WRONG_TOTAL: _wrong_total,
    records.EARLY_WIN: lambda row: f"player {row['seat']} is said to win, but by the rules has only {row['due']}",
}


def _why(award: Row) -> str:
    cards, size = _cards(award["cards"]), award["cards"].bit_count()
    return {
        Reason.HEELS: f"the starter is {cards}, and a jack gives the dealer 2",
        Reason.FIFTEEN: f"{cards} add up to 15",
        Reason.THIRTY_ONE: f"{cards} add up to 31",
        Reason.GO: f"{cards} is the last card of a count that ends at {award['count']}",
        Reason.PAIR: f"{cards} are {size} of a rank",
        Reason.RUN: f"{cards} are a run of {size}",
        Reason.FLUSH: f"{cards} are {size} of a suit",
        Reason.NOBS: f"{cards} is the jack of the starter's suit",
    }[award["reason"]]


def _why_not(claim: Row) -> str:
    if claim["action"] >= FIRST_SHOW:
        return _why_not_shown(claim)
    if claim["reason"] == Reason.HEELS:
        return "only a jack as the starter scores, once, and for the dealer"
    if claim["action"] == records.CUT_ACTION:
        return "no card has been played or shown yet"
    total, pile = claim["about_count"], claim["about"]
    if claim["reason"] == Reason.GO:
        return "31 scores 2 and no go" if total == LIMIT else "a go is only for the last card that can be played"
    if claim["reason"] in (Reason.PAIR, Reason.RUN):
        wanted = "are not of one rank" if claim["reason"] == Reason.PAIR else f"make no run{_ace_is_low(pile)}"
        return f"this count has {_cards(pile)}, and its last cards {wanted}"
    return f"the count is {total}, from {_cards(pile)}"


def _why_not_shown(claim: Row) -> str:
    four, starter, cards, reason = claim["about"], claim["about_count"], claim["cards"], claim["reason"]
    show = f"{_SHOWS[claim['action'] - FIRST_SHOW]}, {_cards(four)} with the starter {CARDS[starter]}"
    if cards > 0 and (strangers := cards & ~(four | 1 << starter)):
        return f"{_cards(strangers)} cannot be counted in {show}"
    if reason == Reason.FLUSH:
        return "a flush in the crib needs the starter too" if suited(four) else f"{_cards(four)} are not of one suit"
    if reason == Reason.NOBS:
        return f"there is no further jack of the starter's suit in {show}"
    if cards > 0 and reason == Reason.FIFTEEN and pips_of(cards) != 15:
        return f"{_cards(cards)} add up to {pips_of(cards)}"
    if cards > 0 and reason == Reason.RUN:
        flaw = "are part of a run that counts only once, at its full length" if is_run(cards) else "are no run"
        return f"{_cards(cards)} {flaw}{_ace_is_low(cards)}"
    if cards > 0 and reason == Reason.PAIR and len({card.rank for card in cards_of(cards)}) > 1:
        return f"{_cards(cards)} are not of one rank"
    return f"no such points are left to count in {show}"


def _ace_is_low(cards: int) -> str:
    return ", as the ace is low" * ({"A", "K"} <= {card.rank for card in cards_of(cards)})


def _cards(bits: int) -> str:
    return in_rank_order(bits) or "no cards"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
