"""The referee's part in the betting: each post and move of a logged hand, and what is odd in it."""

from cardtable.games.holdem import betting
from cardtable.games.holdem.betting import NOBODY, PREFLOP, Public
from cardtable.games.holdem.events import Act, Forced
from cardtable.games.holdem.rules import FIXED
from cardtable.rules.bits import has
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import RecordArray
from logparse.games.holdem import records as r
from logparse.games.holdem import transcript as t
from logparse.games.holdem.records import Hand, Notes, Seat, Step
from logparse.games.holdem.settling import remark

_ANTE, _DEAD, _SMALL, _BIG, _STRADDLE, _ENTRY = map(int, Forced)
_FOLD, _CHECK, _CALL, _BET, _RAISE = map(int, Act)


@kernel
def post(hand: Hand, seat: Seat, step: Step, at: int, public: Public, notes: Notes, whole_antes: bool) -> None:
    kind, amount = step.number, step.amount
    if notes.second_reading and not hand.terse > 0:
        # In some rooms a missed small blind is live, and a straddle takes in the blind that its payer has posted.
        kind = _ENTRY if kind == _DEAD else kind
        amount -= min(public.bets[step.seat], amount) if kind == _STRADDLE else 0
    if amount > public.stacks[step.seat] and not hand.terse > 0:
        remark(
            hand.fault, as_int64(r.OVER_STACK if seat.stack >= 0 else r.OUT_OF_HAND), at, step.seat, amount, seat.stack
        )
    how = betting.BLIND if kind >= _SMALL else betting.DEAD if kind == _DEAD or whole_antes else betting.ANTE
    step.adds = betting.post(public, step.seat, amount, as_int64(how))
    step.event = kind if step.adds else r.NO_EVENT
    seat.paid += step.adds
    if step.all_in > 0:
        betting.declare_all_in(public, step.seat)
    if kind in (_BIG, _STRADDLE) or (kind == _SMALL and public.to_match == 0 and notes.opener == hand.button):
        notes.opener = step.seat
    notes.irregular |= kind in (_DEAD, _STRADDLE, _ENTRY)
    notes.irregular |= hand.terse > 0 and kind == _BIG and step.adds < hand.big_blind
    notes.opened = False


@kernel
def open_preflop(hand: Hand, public: Public, notes: Notes) -> None:
    blinds = 0
    for seat in range(hand.players):
        blinds = max(blinds, public.bets[seat])
    notes.irregular |= blinds < hand.big_blind
    # Rooms make a call the full big blind even if that was posted short. PHH's own reader does not.
    in_full = blinds > 0 and (not hand.terse > 0 or notes.second_reading > 0)
    betting.open_round(public, notes.opener, hand.big_blind if in_full else 0)
    notes.opened, notes.moved = True, False


@kernel
def act(hand: Hand, seats: RecordArray[Seat], step: Step, at: int, public: Public, notes: Notes) -> None:
    seat, kind = step.seat if step.seat >= 0 else public.mover, step.kind
    if seat == NOBODY:
        remark(hand.fault, as_int64(r.NOBODY_TO_ACT), at, seat, as_int64(0), as_int64(0))
        return
    # Who opens is a matter of house rules after a straddle, and with two players.
    any_may_open = hand.players == 2 or (notes.irregular and public.street == PREFLOP)
    if any_may_open and not notes.moved and has(public.waiting, seat):
        public.mover = seat
    bet, due = public.bets[seat], betting.to_call(public, seat)
    adds = _added(step, public, notes, seat)
    if not has(public.live, seat) and adds == 0:
        remark(hand.oddity, as_int64(r.ODD_TURN), at, seat, as_int64(0), public.mover)
        return
    if not has(public.live, seat) or adds > public.stacks[seat]:
        known = has(public.live, seat) and seats[seat].stack >= 0
        remark(hand.fault, as_int64(r.OVER_STACK if known else r.OUT_OF_HAND), at, seat, adds, public.stacks[seat])
        return
    short = step.all_in > 0 or adds == public.stacks[seat]
    if kind != t.FOLD and seat != public.mover and (adds > 0 or public.mover != NOBODY):
        remark(hand.oddity, as_int64(r.ODD_TURN), at, seat, as_int64(0), public.mover)
    elif t.CHECK <= kind <= t.CALL_TO and adds != due and not (short and adds < due):
        if not (notes.irregular and public.street == PREFLOP and public.to_match == hand.big_blind):
            remark(hand.oddity, as_int64(r.ODD_CALL), at, seat, adds, due)
    elif kind >= t.BET and not short and (hand.limit != FIXED or hand.big_bet > 0):
        least, most = betting.raise_limits(public, seat)
        # After a short all-in, rooms differ in what a raise must be.
        if most > 0 and not least <= bet + adds <= most and not (public.all_in or notes.irregular):
            remark(hand.oddity, as_int64(r.ODD_SIZE), at, seat, bet + adds, least if bet + adds < least else most)

    raising = _RAISE if public.to_match else _BET
    raises = kind >= t.BET and not (short and bet + adds <= public.to_match)  # some rooms word any all-in alike
    step.event = _FOLD if kind == t.FOLD else raising if raises else _CALL if adds else _CHECK
    step.actor, step.street, step.adds, step.total = seat, public.street, adds, bet + adds
    step.to_call, step.pot = adds if short and step.event == _CALL else due, betting.pot(public)
    # As a raise to the logged total, since the kernel's call would put in what the rules ask.
    betting.act(public, seat, as_int64(betting.FOLD if kind == t.FOLD else betting.RAISE), bet + adds)
    if step.all_in > 0:
        betting.declare_all_in(public, seat)
    step.left_all_in = adds > 0 and has(public.all_in, seat)
    seats[seat].paid += adds
    notes.lapsed &= ~(1 << seat)
    notes.moved = True


@kernel
def _added(step: Step, public: Public, notes: Notes, seat: int) -> int:
    kind, due = step.kind, betting.to_call(public, seat)
    if kind in (t.FOLD, t.CHECK):
        return 0
    if kind == t.MATCH:
        return due
    if kind == t.RAISE_FIXED:
        return int(min(due + public.raise_size, public.stacks[seat]))
    if kind in (t.CALL_TO, t.RAISE_TO, t.RAISE_HAND_TO):
        return int(max(step.amount - (public.paid[seat] if kind == t.RAISE_HAND_TO else public.bets[seat]), 0))
    return int(step.amount + (due if kind == t.RAISE and notes.second_reading else 0))


@kernel
def close_round(hand: Hand, at: int, public: Public, notes: Notes) -> None:
    # Without blinds there may be no betting before the flop at all, as in a bomb pot.
    if public.mover != NOBODY and (notes.moved or public.street > PREFLOP or not notes.irregular):
        unfinished = hand.unpaid > 0 and (at < 0 or public.to_match > 0)
        what = r.UNFINISHED if unfinished else r.ODD_ROUND
        remark(hand.fault if unfinished else hand.oddity, as_int64(what), at, public.mover, as_int64(0), as_int64(0))
        for seat in range(hand.players):
            if has(public.waiting, seat) and public.bets[seat] < public.to_match:
                notes.lapsed |= 1 << seat
    seat, amount = betting.close_round(public)
    notes.uncalled[seat] += amount
