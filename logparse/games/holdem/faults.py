"""The referee's remarks in plain words, each put on the line that is to blame."""

from typing import Any

import polars as pl

from cardtable.games.holdem.events import Street
from logparse.formats.interface import PLACE
from logparse.games.holdem import records as r
from logparse.games.holdem.tabulate import NET
from logparse.games.holdem.transcript import from_millionths, spelled
from logparse.pipeline.problems import Cause, Diagnostics

_FAULTS = {
    r.BAD_SEAT: "there is no such seat among the {players} players",
    r.BAD_AMOUNT: "this amount is not a number from 0 to 99,999,999,999",
    r.CARD_TWICE: "the {{card}} is in play twice",
    r.OTHER_CARDS: "the {{card}} would be a third card for {player}",
    r.NOBODY_TO_ACT: "there is a move after the round's betting is over",
    r.OUT_OF_HAND: "{player} puts in {said} after folding or going all-in",
    r.OVER_STACK: "{player} puts in {said} with only {due} left",
    r.UNFINISHED: "the hand is cut off: {awaited}",
    r.UNBALANCED: "the money does not balance: {due} was paid in, and {said} paid out with the rake, so {gap}",
    r.WRONG_POT: "the money does not balance: the pot is given as {said}, but {due} was paid in, so {gap}",
    r.LOSES_TOO_MUCH: "the money does not balance: {player} loses {said}, but paid in {due}, so {gap}",
    r.FOLDED_WINNER: "the money does not balance: {player} gets {said} after folding",
    r.RETURNS_TOO_MUCH: "the money does not balance: {player} takes back {said}, but paid in {due}, so {gap}",
    r.NO_STAKES: "the hand has no blind, ante or stakes",
}
_ODDITIES = {
    r.ODD_TURN: "{player} acts out of turn",
    r.ODD_CALL: "{player} puts in {said} where a call is {due}",
    r.ODD_SIZE: "{player} makes it {said}, where the nearest that the limit allows is {due}",
    r.ODD_STACK: "{player} puts in more than their stack, as after an add-on, so the stack is taken as unknown",
    r.ODD_ROUND: "the round ends with {player} still to act",
    r.ODD_BOARD: "the earlier cards of the board are not those that were dealt",
    r.ODD_END: "two players are still in, but the board is not complete",
    r.ODD_PAYOUT: "{player} is paid {said}, where the cards give them {due}",
    r.ODD_SHOW: "{player} cannot hold the {{card}} that this line shows, so the line is passed over",
    r.ODD_WINNER: "{player} gets {said} after folding",
}


def report(failed: pl.DataFrame, unread: pl.DataFrame, diagnostics: Diagnostics) -> None:
    """One error for each failed hand. A line of it that could not be read is the likelier cause."""
    first = unread.sort(~pl.col("fatal"), "line").unique(PLACE, keep="first")
    failed = failed.join(
        first.select(*PLACE, "column", "message", unread_line="line"), on=PLACE, how="left", maintain_order="left"
    )
    diagnostics.broken(failed.with_columns(line=pl.coalesce("unread_line", "line")), _describe_fault)


def warn(odd: pl.DataFrame, passed_over: pl.DataFrame, diagnostics: Diagnostics) -> None:
    diagnostics.report(
        "warning",
        passed_over,
        lambda row: Cause(f"{row['message']}; the hand's money balances without this line", row["column"] or 0),
    )
    diagnostics.report(
        "warning",
        odd.join(passed_over, on=PLACE, how="anti", maintain_order="left"),
        lambda row: Cause(
            f"{_worded(_ODDITIES, row)}; the hand counts as logged",
            card=row["said"] if row["what"] == r.ODD_SHOW else None,
        ),
    )


def warn_of_stacks(hands: pl.DataFrame, seats: pl.DataFrame, diagnostics: Diagnostics) -> None:
    """A warning for each hand whose results do not lead to the stacks that the next hand starts with."""
    if seats["next_stack"].null_count() == seats["most_left"].null_count() == len(seats):
        return
    short = pl.when(pl.col("most_left") < pl.col("stack") + NET).then("most_left")
    seats = seats.with_columns(next_stack=pl.coalesce("next_stack", short))
    seats = seats.filter(pl.col("stack") >= 0, pl.col("stack") + NET != pl.col("next_stack"))
    seats = seats.join(hands, on="index", how="semi", maintain_order="left")
    seats = seats.with_columns(left=pl.col("stack") + NET, others=pl.len().over("index") - 1)

    def describe(row: dict[str, Any]) -> Cause:
        left, found = (spelled(from_millionths(row[name])) for name in ("left", "next_stack"))
        others = f", and {row['others']} more of the stacks differ" if row["others"] else ""
        return Cause(
            f"{row['player']} ends this hand with {left}, but starts the next with {found} and no buy-in{others}; "
            "chips that moved in some other way are not in the net"
        )

    diagnostics.report("warning", seats.unique("index", keep="first", maintain_order=True), describe)


def _describe_fault(row: dict[str, Any]) -> Cause:
    if row["message"]:
        money = f"; without it {_worded(_FAULTS, row)}" if row["what"] in (r.UNBALANCED, r.WRONG_POT) else ""
        return Cause(row["message"] + money, row["column"] or 0)
    if row["what"] == r.BAD_BOARD:
        if not row["due"]:
            return Cause("these cards of the board are out of order")
        return Cause(f"the {Street(row['due'])} must be {'three cards' if row['due'] == 1 else 'one card'}")
    return Cause(_worded(_FAULTS, row), card=row["said"] if row["what"] in (r.CARD_TWICE, r.OTHER_CARDS) else None)


def _worded(messages: dict[int, str], row: dict[str, Any]) -> str:
    said, due, gap = (spelled(from_millionths(one)) for one in (row["said"], row["due"], abs(row["due"] - row["said"])))
    return messages[row["what"]].format(
        player=row["player"],
        players=row["players"],
        said=said,
        due=due,
        gap=f"{gap} is missing" if row["said"] < row["due"] else f"{gap} too much is paid out or stated",
        awaited=f"{row['player']} has yet to act" if row["player"] else "the board is not complete",
    )
