"""Comparing the points that a log claims with those that the referee found."""

import numpy as np

from cardtable.games.cribbage.items import FLUSH, HEELS, NOBS, PAIR
from cardtable.rules.bits import count
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints, RecordArray
from logparse.games.cribbage import records, transcript
from logparse.games.cribbage.records import FIRST_SHOW, EventRecord, Hand, Step

# Claims are paired with awards in rounds, each more forgiving than the last.
_EXACT, _NEARBY, _LUMPED, _AGAIN, _ANY_NAME, _ANY_PLAYER, _ANY_POINTS = range(7)
_VERDICTS = (
    *(records.RIGHT,) * 3,
    records.TWICE,
    records.MISNAMED,
    records.WRONG_PLAYER,
    records.WRONG_POINTS,
)


@kernel
def audit(hands: RecordArray[Hand], steps: RecordArray[Step], events: RecordArray[EventRecord]) -> None:
    sums = np.empty((3, 2), np.int64)
    for hand in hands:
        if hand.fault or hand.last_event == hand.first_event:
            continue
        its_steps, its_events = steps[hand.first : hand.last], events[hand.first_event : hand.last_event]
        logged, running, due = sums[0], sums[1], sums[2]
        _add_up_claims(hand, its_steps, its_events, logged, running)
        for round_number in range(len(_VERDICTS)):
            for place, step in enumerate(its_steps):
                if (
                    step.kind == transcript.CLAIM
                    and not step.verdict
                    and _settles(round_number, its_steps, place, its_events)
                ):
                    step.verdict = _VERDICTS[round_number]
                    step.award += hand.first_event
        _close(hand, its_steps, its_events, logged, running, due)


@kernel
def _add_up_claims(
    hand: Hand, steps: RecordArray[Step], events: RecordArray[EventRecord], logged: Ints, running: Ints
) -> None:
    """Add up the logged points, and give each claim the action that it follows."""
    logged[0], logged[1], running[0], running[1] = 0, 0, hand.total_0, hand.total_1
    action, about, about_count, in_show = records.CUT_ACTION, 0, 0, 0
    for step in steps:
        if step.kind in (transcript.CUT, transcript.PLAY, transcript.SHOW):
            if not step.oddities & records.REPEATED:
                action, about, about_count, in_show = step.action, step.about, step.about_count, 0
        elif step.kind == transcript.CLAIM:
            step.action, step.about, step.about_count = action, about, about_count
            if step.number < 0:
                step.number = step.total - running[step.seat]
            step.due = running[step.seat] + step.number
            step.verdict = records.RIGHT * (step.number == 0)
            logged[step.seat] += step.number
            in_show += step.number
            running[step.seat] = step.due
        elif step.kind == transcript.SHOW_TOTAL:
            step.due = in_show
        elif step.kind == transcript.TOTAL:
            step.due = running[step.seat]
        elif step.kind == transcript.UNITEMISED:
            for award in events:
                logged[award.seat] += award.unclaimed
                running[award.seat] += award.unclaimed
                award.unclaimed = 0
        elif step.kind == transcript.LOGGED:
            running[step.seat] += step.number - logged[step.seat]
            logged[step.seat] = step.number
        if step.total >= 0 and step.total != step.due:
            step.oddities |= records.WRONG_TOTAL
            running[step.seat] += step.total - step.due
    hand.end_0, hand.end_1 = running[0], running[1]


@kernel
def _same_cards(claim: Step, award: EventRecord) -> bool:
    """Whether a claim lists an award's cards. That is asked only of shows, as pegging has no rule for its lists."""
    if claim.cards <= 0 or award.action < FIRST_SHOW:
        return True
    if award.reason == NOBS:
        return bool(claim.cards & award.cards and not claim.cards & ~(award.cards | 1 << claim.about_count))
    if award.reason == PAIR:  # three of a kind may be claimed as three pairs
        return bool(count(claim.cards) > 1 and not claim.cards & ~award.cards)
    return bool(claim.cards == award.cards)


@kernel
def _settles(round_number: int, steps: RecordArray[Step], place: int, events: RecordArray[EventRecord]) -> bool:
    claim, lump = steps[place], 0
    if round_number == _AGAIN:
        for earlier in steps[:place]:
            alike = earlier.kind == claim.kind and earlier.action == claim.action and earlier.seat == claim.seat
            if (
                alike
                and earlier.reason == claim.reason
                and earlier.cards == claim.cards
                and earlier.number == claim.number
            ):
                return True
        return False
    for index, award in enumerate(events):
        if award.kind != records.SCORE or not award.unclaimed:
            continue
        # Some programs write a score before its play, and a go after the next one.
        nearby = award.reason == HEELS or (abs(award.action - claim.action) <= 2 and award.action < FIRST_SHOW)
        if award.action != claim.action and (round_number in (_EXACT, _LUMPED) or not nearby):
            continue
        seat, name = award.seat == claim.seat, claim.reason in (-1, award.reason)
        cards = _same_cards(claim, award) or (round_number == _ANY_POINTS and claim.reason == FLUSH)
        part = award.reason == PAIR and award.action >= FIRST_SHOW and claim.number == 2 < award.unclaimed
        points = claim.number == award.unclaimed or (part and (claim.cards <= 0 or count(claim.cards) == 2))
        if round_number == _LUMPED:
            lump += award.unclaimed * (seat and name and claim.cards <= 0)
            continue
        seat, name = seat or round_number == _ANY_PLAYER, name or round_number == _ANY_NAME
        if seat and name and cards and (points or round_number == _ANY_POINTS):
            award.unclaimed -= claim.number if points else award.unclaimed
            claim.award = index
            return True
    if lump and lump == claim.number:  # such as all the fifteens in one line
        for award in events:
            if award.action == claim.action and claim.reason in (-1, award.reason):
                award.unclaimed = 0
    return bool(lump and lump == claim.number)


@kernel
def _close(
    hand: Hand, steps: RecordArray[Step], events: RecordArray[EventRecord], logged: Ints, running: Ints, due: Ints
) -> None:
    """Fill in the results, and say whether the hand is whole: it may stop early only where the game is won."""
    due[0], due[1], won = hand.total_0, hand.total_1, -1
    for index, event in enumerate(events):
        if event.kind == records.SCORE:
            due[event.seat] += event.points
            if due[event.seat] >= hand.target and hand.ends_at < 0:
                hand.ends_at = hand.first_event + index
        elif event.kind == records.RESULT:
            event.points = due[event.seat] - (hand.total_1 if event.seat else hand.total_0)
            event.logged = logged[event.seat]
        elif event.kind == records.GAME_END:
            won = event.seat
    for step in steps:
        if step.kind == transcript.LOGGED:
            step.due = due[step.seat] - (hand.total_1 if step.seat else hand.total_0)
            step.oddities |= records.WRONG_TOTAL * (step.due != step.number)
        elif step.kind == transcript.WIN and due[step.seat] < hand.target:
            step.oddities, step.due = records.EARLY_WIN, due[step.seat]
    pegged = hand.plays == 8 * hand.pegging
    in_order = hand.cut >= 0 and (not hand.shows or (pegged and hand.shows & hand.shows + 1 == 0))
    over = won >= 0 and max(due[won], running[won]) >= hand.target
    counted_out = hand.shows == 7 and hand.discards == 3
    hand.whole = in_order and (over or counted_out)
    hand.on_trust = over and not counted_out and due[won] < hand.target
    if hand.ends_at >= 0:
        ending = events[hand.ends_at - hand.first_event]
        if ending.seat == won and ending.action == hand.last_action:
            hand.ends_at = -1  # as the log says
