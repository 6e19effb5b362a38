"""Replaying cribbage hands. The referee works out the events, points included, from the cards alone."""

import numpy as np

from cardtable.games.cribbage import items, kernels
from cardtable.games.cribbage.events import Stage
from cardtable.games.cribbage.kernels import State
from cardtable.games.cribbage.scoring import LIMIT, pips
from cardtable.rules.bits import count, has, lowest
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints, RecordArray
from logparse.games.cribbage import records, transcript
from logparse.games.cribbage.records import FIRST_SHOW, EventRecord, Hand, Step

# What is known of a hand's cards: a row for each of these, by seat or by show. Its step is in the row after.
_DEALT, _LAID, _SHOWN = 0, 2, 4
_CUT, _PEGGING, _HAND, _CRIB = map(int, Stage)


@kernel
def referee(hands: RecordArray[Hand], steps: RecordArray[Step], events: RecordArray[EventRecord], state: State) -> int:
    """Replay each hand into `events`, and give their number.

    A fragment gets them too, as far as it goes. `state` must have no target in reach.
    """
    used, found, known = 0, items.blank_items(), np.empty((6, 3), np.int64)
    for index, hand in enumerate(hands):
        known[:] = 0
        hand.first_event = hand.last_event = used
        hand.cut, hand.ends_at = -1, -1
        starter = _gather(hand, steps, known)
        if not hand.fault and starter >= 0 and hand.dealer >= 0 and (hand.discards == 3 or not hand.pegging):
            _play_through(hand, steps, known, starter, events, state, found)
        for place in range(used, hand.last_event):
            events[place].hand_index, events[place].step = index, place - used + 1
        used = hand.last_event
    return used


@kernel
def _fail(hand: Hand, fault: int, at: int, cards: int) -> None:
    if not hand.fault:
        hand.fault, hand.fault_at, hand.fault_card = fault, at, lowest(cards) if cards else -1


@kernel
def _note(hand: Hand, steps: RecordArray[Step], at: int, known: Ints, row: int, place: int) -> None:
    """Keep a step's cards, unless they are there already."""
    if not known[row, place]:
        known[row, place], known[row + 1, place] = steps[at].cards, at
    elif known[row, place] == steps[at].cards:
        steps[at].oddities |= records.REPEATED
    else:
        _fail(hand, as_int64(records.SAID_OTHERWISE), at, as_int64(0))


@kernel
def _gather(hand: Hand, steps: RecordArray[Step], known: Ints) -> int:
    """Fill in the deals, discards and shows. Gives the starter, from a show if no step turns it."""
    starter, starter_at, dealt = -1, 0, known[_DEALT]
    for at in range(hand.first, hand.last):
        step = steps[at]
        if step.kind == transcript.DEAL:
            if step.number != 6 or count(step.cards) != 6:
                _fail(hand, as_int64(records.NOT_SIX), at, as_int64(0))
            elif step.cards & dealt[1 - step.seat]:
                _fail(hand, as_int64(records.CARD_TWICE), at, step.cards & dealt[1 - step.seat])
            _note(hand, steps, at, known, as_int64(_DEALT), step.seat)
        elif step.kind == transcript.CUT and hand.cut < 0:
            starter, starter_at, hand.cut = step.card, at, at
        elif step.kind == transcript.CUT and step.card == starter:
            step.oddities |= records.REPEATED
        elif step.kind == transcript.CUT:
            _fail(hand, as_int64(records.SAID_OTHERWISE), at, as_int64(0))
        elif step.kind == transcript.SHOW and starter < 0:
            starter, starter_at = step.card, at
        hand.plays += step.kind == transcript.PLAY
    for at in range(hand.first, hand.last):
        step = steps[at]
        if step.kind == transcript.DISCARD:
            seat = step.seat if step.seat >= 0 else 1 * (step.cards & dealt[1] != 0)
            if step.number != 2 or count(step.cards) != 2:
                _fail(hand, as_int64(records.NOT_TWO), at, as_int64(0))
            elif dealt[seat]:
                step.seat = seat
                if step.cards & ~dealt[seat]:
                    _fail(hand, as_int64(records.NOT_HELD), at, step.cards & ~dealt[seat])
                _note(hand, steps, at, known, as_int64(_LAID), seat)
    for at in range(hand.first, hand.last):
        if steps[at].kind == transcript.SHOW and hand.dealer >= 0:
            _place_show(hand, steps[at], at, known, starter)
    if not hand.pegging and hand.dealer >= 0:
        _infer_from_shows(hand, known)
    if starter >= 0 and has(dealt[0] | dealt[1], starter):
        _fail(hand, as_int64(records.CARD_TWICE), starter_at, 1 << starter)
    for seat in range(2):
        hand.deals |= (dealt[seat] != 0) << seat
        hand.discards |= (known[_LAID, seat] != 0) << seat
    return starter


@kernel
def _due_in(show: int, dealer: int, known: Ints) -> int:
    """The cards that a show should have; those that it has, if the discards do not say."""
    seat, laid = kernels.shown_by(dealer, show), known[_LAID]
    if show == kernels.SHOWS - 1:
        return int(laid[0] | laid[1] if laid[0] and laid[1] else known[_SHOWN, show])
    return int(known[_DEALT, seat] & ~laid[seat] if laid[seat] else known[_SHOWN, show])


@kernel
def _place_show(hand: Hand, step: Step, at: int, known: Ints, starter: int) -> None:
    """Which show this is: by its label, else by its cards, else by its seat and its turn."""
    if starter >= 0:
        step.cards &= ~(1 << starter)
    show = 0 if step.seat != hand.dealer else 1 + has(hand.shows, as_int64(1))
    if step.number >= 0:
        show = 2 if step.number else min(show, 1)
    else:
        for other in range(kernels.SHOWS):
            if step.cards and step.cards == _due_in(other, hand.dealer, known) and not has(hand.shows, other):
                show = other
    step.action = FIRST_SHOW + show
    if has(hand.shows, show):
        step.oddities |= records.REPEATED
    else:
        hand.shows |= 1 << show
        known[_SHOWN, show], known[_SHOWN + 1, show] = step.cards, at


@kernel
def _infer_from_shows(hand: Hand, known: Ints) -> None:
    """With no pegging, the shows may be the only word on what was laid away, and on a hidden hand."""
    dealt, laid, shown, seen = known[_DEALT], known[_LAID], known[_SHOWN], 0
    for show in range(kernels.SHOWS):
        if has(hand.shows, show) and count(shown[show]) != 4:
            _fail(hand, as_int64(records.NOT_FOUR), known[_SHOWN + 1, show], as_int64(0))
        elif shown[show] & seen:
            _fail(hand, as_int64(records.CARD_TWICE), known[_SHOWN + 1, show], shown[show] & seen)
        seen |= shown[show]
    for show in range(2):
        seat = kernels.shown_by(hand.dealer, show)
        if shown[show] and dealt[seat] and not laid[seat]:
            if shown[show] & ~dealt[seat]:
                _fail(hand, as_int64(records.NOT_HELD), known[_SHOWN + 1, show], shown[show] & ~dealt[seat])
            laid[seat], known[_LAID + 1, seat] = dealt[seat] & ~shown[show], known[_SHOWN + 1, show]
    for show in range(2):
        seat, at = kernels.shown_by(hand.dealer, show), known[_SHOWN + 1, show]
        if shown[show] and shown[2] and laid[1 - seat] and not dealt[seat]:
            if laid[1 - seat] & ~shown[2]:
                _fail(hand, as_int64(records.SAID_OTHERWISE), known[_SHOWN + 1, 2], as_int64(0))
            laid[seat] = shown[2] & ~laid[1 - seat]
            dealt[seat], known[_DEALT + 1, seat], known[_LAID + 1, seat] = shown[show] | laid[seat], at, at


@kernel
def _emit(hand: Hand, events: RecordArray[EventRecord], kind: int, step: Step, seat: int, cards: int) -> EventRecord:
    event = events[hand.last_event]
    event.kind, event.line, event.seat, event.cards, event.action = kind, step.line, seat, cards, step.action
    event.card = lowest(cards) if cards else 0
    hand.last_event += 1
    return event


@kernel
def _emit_points(hand: Hand, events: RecordArray[EventRecord], step: Step, stage: int, found: Ints, rows: int) -> None:
    """The items of the event just made."""
    cause = events[hand.last_event - 1]
    cause.stage, hand.last_action = stage, step.action
    for row in range(rows):
        event = _emit(hand, events, as_int64(records.SCORE), step, cause.seat, found[row, 2])
        event.reason, event.points, event.unclaimed, event.stage = found[row, 0], found[row, 1], found[row, 1], stage
        event.count = cause.count
        cause.points += event.points


@kernel
def cuts_count_short(state: State, seat: int, card: int, logged: int) -> bool:
    """Whether a logged play starts a new count, though by the rules the last one could go on."""
    public, value = state.public, pips(card % 13)
    return bool(public.count > 0 and (public.count + value > LIMIT or (seat != public.mover and logged == value)))


@kernel
def _play_through(
    hand: Hand,
    steps: RecordArray[Step],
    known: Ints,
    starter: int,
    events: RecordArray[EventRecord],
    state: State,
    found: Ints,
) -> None:
    dealer = hand.dealer
    for seat in range(2):
        dealt = steps[known[_DEALT + 1, seat] if known[_DEALT, seat] else hand.first]
        _emit(hand, events, as_int64(records.SEAT), dealt, seat, known[_DEALT, seat])
        state.hands[seat] = known[_DEALT, seat]
    state.cut = starter
    kernels.begin(state, dealer)
    for seat in (1 - dealer, dealer):
        kernels.discard(state, known[_LAID, seat])
        if known[_LAID, seat]:
            _emit(hand, events, as_int64(records.DISCARD), steps[known[_LAID + 1, seat]], seat, known[_LAID, seat])
    cut = steps[hand.cut if hand.cut >= 0 else hand.first]
    cut.about = 1 << starter
    _emit(hand, events, as_int64(records.CUT), cut, dealer, 1 << starter)
    _emit_points(hand, events, cut, as_int64(_CUT), found, items.cut_items(starter, found))
    _peg(hand, steps, events, state, found)
    for show in range(kernels.SHOWS):
        if has(hand.shows, show):
            step, seat, crib = steps[known[_SHOWN + 1, show]], kernels.shown_by(dealer, show), show == kernels.SHOWS - 1
            step.about, step.about_count, step.due = _due_in(show, dealer, known), starter, seat
            step.oddities |= records.WRONG_SHOW * (step.cards != step.about) | records.WRONG_SEAT * (step.seat != seat)
            step.oddities |= records.WRONG_STARTER * (step.card >= 0 and step.card != starter)
            _emit(hand, events, as_int64(records.SHOW), step, seat, step.about)
            _emit_points(hand, events, step, _HAND + crib, found, items.show_items(step.about, starter, crib, found))
    last, winner = steps[hand.last - 1], -1
    for seat in range(2):
        _emit(hand, events, as_int64(records.RESULT), last, seat, as_int64(0))
    for at in range(hand.first, hand.last):
        if steps[at].kind == transcript.WIN and winner < 0:
            winner = steps[at].seat
            _emit(hand, events, as_int64(records.GAME_END), steps[at], winner, as_int64(0))


@kernel
def _peg(hand: Hand, steps: RecordArray[Step], events: RecordArray[EventRecord], state: State, found: Ints) -> None:
    """Replay the pegging. A play out of turn is odd, not impossible: it is scored where the log has it."""
    public, waiting, pile = state.public, -1, 0
    for at in range(hand.first, hand.last):
        step = steps[at]
        if step.kind != transcript.PLAY:
            continue
        if waiting >= 0 and step.card == steps[waiting].card and step.seat == steps[waiting].seat:
            step.oddities, step.action = records.REPEATED, public.moves
            continue
        if not hand.pegging or not has(state.hands[step.seat], step.card):
            _fail(hand, as_int64(records.NOT_HELD if hand.pegging else records.NO_PEGGING), at, 1 << step.card)
            return
        if cuts_count_short(state, step.seat, step.card, step.number):
            step.oddities |= records.EARLY_GO
            kernels.end_count(state)
        elif step.seat != public.mover:
            step.oddities |= records.OUT_OF_TURN
        if waiting >= 0:  # only now is it sure whether that card took a go
            _emit_points(hand, events, steps[waiting], as_int64(_PEGGING), found, items.play_items(public, found))
        pile = pile * (public.count > 0) | 1 << step.card
        public.mover, waiting = step.seat, at
        kernels.peg(state, step.card)
        step.action, step.about, step.about_count = public.moves, pile, public.counts[0, public.moves - 1]
        step.oddities |= records.WRONG_COUNT * (step.number >= 0 and step.number != step.about_count)
        _emit(hand, events, as_int64(records.PLAY), step, step.seat, 1 << step.card).count = step.about_count
    if waiting >= 0:
        _emit_points(hand, events, steps[waiting], as_int64(_PEGGING), found, items.play_items(public, found))
    hand.plays = public.moves
