"""The end of a replayed hand: whether its money balances, and whether the cards bear out who was paid."""

import numpy as np

from cardtable.games.holdem.betting import NOBODY, Public
from cardtable.games.holdem.pots import award, best_hands, side_pots
from cardtable.rules.bits import count, has, lowest
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints, RecordArray
from logparse.games.holdem import records as r
from logparse.games.holdem.records import Hand, Notes, Remark, Seat
from logparse.games.holdem.transcript import MOST_RUNS, ONE, UNCALLED_IN_WINNINGS

# A rake that the log does not give is believed up to this part of the pot. More is a missing line.
_RAKE_PARTS = 6
_CHIPS = (ONE, ONE // 100, 1)


@kernel
def remark(record: Remark, what: int, at: int, seat: int, said: int, due: int) -> None:
    """Note a fault or an oddity, unless the hand has one of that kind already."""
    if record.what == r.FINE:
        record.what, record.at, record.seat, record.said, record.due = what, at, seat, said, due


@kernel
def settle(hand: Hand, seats: RecordArray[Seat], public: Public, notes: Notes, spare: Ints) -> None:
    """Fill in the seats' results and the hand's `total` and the rake `taken`. `spare` has room for each seat."""
    if public.live & ~notes.lapsed:
        public.live &= ~notes.lapsed
    contested, chip, all_known = count(public.live) > 1, _chip(seats), True
    for place in range(hand.players):
        seats[place].showdown = contested and has(public.live, place)
        all_known &= count(notes.holes[place]) == 2
    if all_known and notes.revealed & ~public.live:
        for seat in seats:
            seat.seen_dealt = True  # a log that gives away folded hands hides nothing
    if contested and count(notes.boards[0]) + notes.unknown < 5:
        what = r.UNFINISHED if hand.unpaid > 0 else r.ODD_END
        remark(
            hand.fault if hand.unpaid > 0 else hand.oddity,
            as_int64(what),
            as_int64(-1),
            as_int64(NOBODY),
            as_int64(0),
            as_int64(0),
        )
    if contested and hand.uncalled >= 0 and not notes.refunded:
        _return_unmatched_ante(hand, public, notes)
    judged = _judge(hand, public, notes, chip, spare)

    for place in range(hand.players):
        seat = seats[place]
        if not notes.refunded:
            seat.returned = notes.uncalled[place]
        if hand.unpaid > 0:
            seat.collected = notes.due[place]
        elif hand.nets:
            if seat.net == -seat.paid:  # a big blind that leaves the table gets nothing back
                seat.returned = 0
            gross = seat.net + seat.paid - seat.returned
            seat.won, seat.collected = (gross, 0) if seat.cashed_out else (0, gross)
    if hand.uncalled >= 0 and not notes.refunded:
        _take_uncalled_bets_out(hand, seats, public)
    if hand.unpaid > 0 and not judged:
        remark(hand.fault, as_int64(r.UNKNOWN_WINNER), as_int64(-1), as_int64(NOBODY), as_int64(0), as_int64(0))
    elif (
        not _balances(hand, seats, public, notes, judged)
        and hand.uncalled < 0
        and not (notes.refunded or hand.nets or hand.unpaid > 0)
    ):
        _leave_uncalled_bet_in(hand, seats, public, notes, judged)
    if hand.fault.what == r.FINE:
        _pay(hand, seats, public, notes, judged, chip)


@kernel
def _return_unmatched_ante(hand: Hand, public: Public, notes: Notes) -> None:
    """Treat as an uncalled bet the part of an ante that the others, being all-in, could not match."""
    top, highest, second = 0, 0, 0
    for place in range(hand.players):
        staked = public.paid[place] - public.dead[place]
        second = max(second, min(staked, highest))
        if staked > highest:
            top, highest = place, staked
    if public.live & ~public.all_in & ~(1 << top) == 0:
        public.paid[top] -= highest - second
        notes.uncalled[top] += highest - second


@kernel
def _take_uncalled_bets_out(hand: Hand, seats: RecordArray[Seat], public: Public) -> None:
    """Take each uncalled bet out of the winnings, if the room counts it in or they would else exceed the pot."""
    over = max(hand.rake, 0) - public.extra
    for seat in seats:
        over += seat.collected + seat.returned - seat.paid
    if hand.uncalled == UNCALLED_IN_WINNINGS or over > 0:
        for seat in seats:
            seat.collected -= seat.returned if seat.collected >= seat.returned else 0


@kernel
def _chip(seats: RecordArray[Seat]) -> int:
    """The least piece that the hand's money comes in."""
    for chip in _CHIPS:
        crumbs = 0
        for seat in seats:
            crumbs += seat.paid % chip
        if crumbs == 0:
            return chip
    return 1


@kernel
def _judge(hand: Hand, public: Public, notes: Notes, chip: int, holes: Ints) -> bool:
    """Fill in what is `due` to each seat before rake. False if the cards that are known do not settle that."""
    runs, live, mucked = 1, public.live, 0
    while runs < MOST_RUNS and notes.boards[runs]:
        runs += 1
    for place in range(hand.players):
        holes[place] = notes.holes[place]
        if has(notes.mucked, place) and count(notes.shown[place]) < 2:
            holes[place], mucked = 0, mucked | 1 << place
    for place in range(hand.players):
        if has(live & ~mucked, place) and count(live & ~mucked) > 1 and count(holes[place]) < 2:
            return False
    for run in range(runs):
        if count(live) > 1 and count(notes.boards[run]) < 5:
            return False
    judged = live != 0 and award(public, holes, notes.boards[:runs], as_int64(0), chip, notes.due)
    if not judged and count(live & ~mucked) == 1:
        public.live &= ~mucked  # the last hand need not be shown
        judged = award(public, holes, notes.boards[:runs], as_int64(0), chip, notes.due)
        public.live = live
    if judged and hand.terse > 0 and hand.unpaid > 0 and runs == 1:
        award_as_phh(public, holes, notes.boards[0], notes.due)
    return judged


@kernel
def award_as_phh(public: Public, holes: Ints, board: int, due: Ints) -> None:
    """Share the pots out as PHH's own reader does.

    Nobody wins more from a seat than they staked, even after a smaller ante. Pots with the same winners are split as
    one, exactly or, if the money is in whole chips, with all the odd ones going to the first winner.
    """
    amounts, eligible = np.empty(len(due), np.int64), np.empty(len(due), np.int64)
    all_in, public.all_in = public.all_in, public.live
    pots, prize = side_pots(public, amounts, eligible), 0
    public.all_in, chip = all_in, ONE
    for place in range(public.rules.players):
        due[place], chip = 0, 1 if public.paid[place] % ONE or public.dead[place] % ONE else chip
    for pot in range(pots):
        winners, prize = best_hands(eligible[pot], holes, board), prize + amounts[pot]
        following = best_hands(eligible[pot + 1], holes, board) if pot + 1 < pots else 0
        if winners and winners != following:
            share = prize // chip // count(winners) * chip
            for place in range(public.rules.players):
                due[place] += share * has(winners, place)
            due[lowest(winners)] += prize - share * count(winners)
            prize = 0
    # A pot that only mucked hands could win goes to the best hand that was shown.
    due[np.argmax(due[: public.rules.players])] += prize


@kernel
def _balances(hand: Hand, seats: RecordArray[Seat], public: Public, notes: Notes, judged: bool) -> bool:
    total, collected, withheld, returned = public.extra, 0, 0, 0
    for place in range(hand.players):
        total += seats[place].paid - seats[place].returned
        collected += seats[place].collected
        returned += seats[place].returned if hand.uncalled >= 0 else 0
    for place in range(hand.players):
        if seats[place].cashed_out:  # the room keeps the pot that such a seat wins
            withheld = min(withheld + (notes.due[place] if judged else total), total)
    rake = 0 if hand.before_rake > 0 else max(hand.rake, 0)
    missing, slack = total - collected - rake, hand.players  # a third of a pot is logged to the nearest millionth
    unsaid = (total // _RAKE_PARTS if hand.rake < 0 else 0) + max(hand.unsaid_fee, 0)
    kept = missing + rake if unsaid and hand.uncalled >= 0 else rake
    hand.total, hand.taken = total, max(hand.rake, 0)
    if not -slack <= missing <= slack + withheld + unsaid:
        remark(hand.fault, as_int64(r.UNBALANCED), as_int64(-1), as_int64(NOBODY), collected + rake, total)
    elif hand.pot >= 0 and hand.pot not in (total, total - kept, total + returned, total - kept + returned):
        remark(hand.fault, as_int64(r.WRONG_POT), as_int64(-1), as_int64(NOBODY), hand.pot, total)
    elif unsaid and missing - withheld > slack:
        hand.taken += missing - withheld
    return bool(hand.fault.what == r.FINE)


@kernel
def _leave_uncalled_bet_in(hand: Hand, seats: RecordArray[Seat], public: Public, notes: Notes, judged: bool) -> None:
    """Try the hand as rooms write it that count an uncalled bet as won. If that fails too, the first fault stands."""
    what, said, due = hand.fault.what, hand.fault.said, hand.fault.due
    if what in (r.UNBALANCED, r.WRONG_POT):
        hand.fault.what = r.FINE
        for seat in seats:
            seat.returned = 0
        if not _balances(hand, seats, public, notes, judged):
            hand.fault.what, hand.fault.said, hand.fault.due = what, said, due


@kernel
def _pay(hand: Hand, seats: RecordArray[Seat], public: Public, notes: Notes, judged: bool, chip: int) -> None:
    rake, left = hand.taken if hand.before_rake > 0 else 0, hand.total
    odd_chips = 2 * hand.players * max(chip, _CHIPS[1])  # rooms differ in who gets them
    for place in range(hand.players):
        seat = seats[place]
        if seat.returned > seat.paid:
            remark(hand.fault, as_int64(r.RETURNS_TOO_MUCH), as_int64(-1), place, seat.returned, seat.paid)
        elif seat.collected < 0:
            remark(hand.fault, as_int64(r.LOSES_TOO_MUCH), as_int64(-1), place, -seat.net, seat.paid - seat.returned)
        elif seat.collected > 0 and not has(public.live | notes.lapsed, place):
            # A room pays a side pot to the last to fold, if all who are left are all-in for less.
            stated, what = hand.pot >= 0, r.ODD_WINNER if hand.pot >= 0 else r.FOLDED_WINNER
            remark(
                hand.oddity if stated else hand.fault, as_int64(what), as_int64(-1), place, seat.collected, as_int64(0)
            )
        got, due = seat.collected + seat.returned, notes.due[place] + notes.uncalled[place]
        unpaid = hand.uncalled >= 0 and seat.collected == 0 and notes.due[place] > hand.taken // 2 + odd_chips
        if judged and (unpaid or got > due + odd_chips or (got > due and notes.due[place] == 0)):
            remark(hand.oddity, as_int64(r.ODD_PAYOUT), as_int64(-1), place, seat.collected, notes.due[place])
        share = rake if seat.collected == left else int(rake * (seat.collected / max(left, 1))) // _CHIPS[1] * _CHIPS[1]
        rake, left = rake - share, left - seat.collected
        seat.won += seat.collected - share
