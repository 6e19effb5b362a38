"""The referee's part in the cards: those dealt, turned and shown in a logged hand, and whether they can be."""

from cardtable.games.holdem import betting
from cardtable.games.holdem.betting import NOBODY, RIVER, Public
from cardtable.rules.bits import count, has, lowest
from cardtable.runtime.jit import as_int64, kernel
from logparse.games.holdem import moves
from logparse.games.holdem import records as r
from logparse.games.holdem import transcript as t
from logparse.games.holdem.records import Hand, Notes, Seat, Step
from logparse.games.holdem.settling import remark

_DIGIT = (1 << t.CARD_BITS) - 1


@kernel
def _bits(cards: int) -> int:
    found = 0
    while cards > 0:
        found, cards = found | 1 << (cards & _DIGIT) >> 1, cards >> t.CARD_BITS
    return found


@kernel
def learn(hand: Hand, seat: Seat, place: int, cards: int, at: int, notes: Notes) -> int:
    """Add packed cards to what is known of a seat's. Gives them as a set."""
    given = 0
    while cards > 0:
        card, cards = (cards & _DIGIT) - 1, cards >> t.CARD_BITS
        if card < 0:
            continue
        if has(given, card) or has(hand.cards & ~notes.holes[place], card):
            remark(hand.fault, as_int64(r.CARD_TWICE), at, place, card, as_int64(0))
        elif not has(notes.holes[place], card):
            if count(notes.holes[place]) == 2:
                remark(hand.fault, as_int64(r.OTHER_CARDS), at, place, card, as_int64(0))
                break
            seat.hole |= card + 1 << t.CARD_BITS * count(notes.holes[place])
            notes.holes[place] |= 1 << card
        given |= 1 << card
        hand.cards |= 1 << card
    return given


@kernel
def board(hand: Hand, step: Step, at: int, public: Public, notes: Notes) -> None:
    if count(public.live) < 2:
        return  # a rabbit hunt
    run = max(step.run, 1) - 1
    street = step.number if step.number > 0 else public.street + 1
    size, given, digits, earlier, fresh = 3 if street == 1 else 1, 0, step.cards, 0, 0
    while digits > 0:
        given, digits = given + 1, digits >> t.CARD_BITS
    in_order = (
        run < t.MOST_RUNS and street <= RIVER and (street <= public.street if run else street == public.street + 1)
    )
    if in_order and run and notes.boards[run] == 0:
        notes.boards[run] = notes.first_run[street - 1]
    before = 0 if street == 1 else street + 1
    if not in_order or count(notes.boards[run]) + notes.unknown != before or given not in (size, before + size):
        remark(hand.fault, as_int64(r.BAD_BOARD), at, as_int64(NOBODY), given, street if in_order else 0)
        return
    for place in range(given):
        card = (step.cards >> t.CARD_BITS * place & _DIGIT) - 1
        if card == t.UNKNOWN_CARD and run == 0 and given == size:
            notes.unknown += 1
        elif card < 0 or card == t.UNKNOWN_CARD:
            remark(hand.fault, as_int64(r.BAD_BOARD), at, as_int64(NOBODY), card, street)
        elif has(fresh, card):
            remark(hand.fault, as_int64(r.CARD_TWICE), at, as_int64(NOBODY), card, street)
        elif place < given - size:
            earlier |= 1 << card
        else:
            fresh |= 1 << card
    if earlier and earlier != notes.boards[run]:
        remark(hand.oddity, as_int64(r.ODD_BOARD), at, as_int64(NOBODY), as_int64(0), as_int64(0))
    notes.boards[run] |= fresh
    if run and notes.boards[run] == notes.first_run[street]:
        return  # a street that the runs share, written out again
    if hand.cards & fresh:
        remark(hand.fault, as_int64(r.CARD_TWICE), at, as_int64(NOBODY), lowest(hand.cards & fresh), as_int64(0))
    hand.cards |= fresh
    step.event, step.street, step.turned = 0, street, step.cards >> t.CARD_BITS * (given - size)
    if run == 0:
        notes.first_run[street] = notes.boards[0]
        moves.close_round(hand, at, public, notes)
        betting.open_round(public, hand.button, as_int64(0))
        notes.moved = False


@kernel
def show(hand: Hand, seat: Seat, step: Step, at: int, public: Public, notes: Notes) -> None:
    place, cards = step.seat, step.cards if step.cards > 0 else seat.hole
    if step.kind == t.SHOW_IF_IN and not (has(public.live, place) and count(public.live) > 1):
        return
    fresh = _bits(cards) & ~notes.holes[place]
    impossible = fresh if count(fresh | notes.holes[place]) > 2 else fresh & hand.cards
    if impossible and hand.pot >= 0:
        # The room's own account of the money does not rest on this line.
        remark(hand.oddity, as_int64(r.ODD_SHOW), at, place, lowest(impossible), as_int64(0))
        return
    given = learn(hand, seat, place, cards, at, notes)
    if step.kind in (t.MUCK, t.REVEAL):
        notes.mucked |= 1 << place
        notes.revealed |= (step.kind == t.REVEAL) << place
    elif step.kind != t.KNOWN and given & ~notes.shown[place]:
        notes.shown[place] |= given
        step.event, step.turned = 0, cards if count(given) == 2 else lowest(given) + 1
