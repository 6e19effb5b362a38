"""Following logged hands through the betting kernels. The log's amounts stand; the rules say what is odd in them."""

from typing import Any

from cardtable.games.bits import count, has, lowest
from cardtable.games.holdem import betting
from cardtable.games.holdem.betting import NOBODY, PREFLOP, RIVER
from cardtable.games.holdem.events import Act, Forced
from cardtable.games.holdem.rules import FIXED, MOST_PLAYERS
from cardtable.games.jit import Ints, Record, kernel, wide
from logparse.holdem import records as r
from logparse.holdem import transcript as t
from logparse.holdem.settling import remark, settle

_ANTE, _DEAD, _SMALL, _BIG, _STRADDLE, _ENTRY = map(int, Forced)
_FOLD, _CHECK, _CALL, _BET, _RAISE = map(int, Act)
_DIGIT = (1 << t.CARD_BITS) - 1


@kernel
def referee(hands: Any, all_seats: Any, all_steps: Any, public: Record, notes: Record, spare: Ints) -> None:
    """Fill in what is found. Where rooms write alike and mean otherwise, the reading that balances is taken."""
    for hand in hands:
        seats = all_seats[hand.first_seat : hand.first_seat + hand.players]
        steps = all_steps[hand.first_step : hand.first_step + hand.steps]
        _find_stakes(hand, seats, steps)
        attempt, topped_up, topped_up_at = 0, NOBODY, 0
        while attempt < 3:
            notes.second_reading = attempt == 1
            _follow(hand, seats, steps, public, notes, spare)
            if hand.fault.what == r.OVER_STACK and not hand.unpaid and attempt == 0:
                # A tournament's add-on has no line, so the stack is what is wrong.
                topped_up, topped_up_at = hand.fault.seat, hand.fault.at
                seats[topped_up].stack = -1
            else:
                attempt += 3 if hand.fault.what == r.FINE else 1
        if topped_up != NOBODY:
            remark(hand.oddity, wide(r.ODD_STACK), wide(topped_up_at), wide(topped_up), wide(0), wide(0))


@kernel
def _find_stakes(hand: Record, seats: Any, steps: Any) -> None:
    """Take the blinds from the posts that were made in full, and a missing button from the blinds."""
    small, big, ante = NOBODY, NOBODY, 0
    for step in steps:
        if step.kind != t.POST or not 0 <= step.seat < hand.players:
            continue
        stack = seats[step.seat].stack
        in_full = hand.terse > 0 or (step.all_in <= 0 and (stack < 0 or step.amount + ante < stack))
        if step.number == _ANTE:
            ante = max(ante, step.amount)
        elif step.number == _SMALL and small == NOBODY:
            small = step.seat
            hand.small_blind = step.amount if in_full or hand.small_blind < 0 else hand.small_blind
        elif step.number == _BIG and big == NOBODY:
            big = step.seat
            hand.big_blind = step.amount if in_full or hand.big_blind < 0 else hand.big_blind
    if hand.big_blind <= 0:
        hand.big_blind = max(hand.small_blind, ante)
    hand.small_blind = max(hand.small_blind, 0)
    if hand.button < 0:
        first = small if small != NOBODY else max(big, 0)
        hand.button = first if hand.players == 2 and small != NOBODY else (first - 1) % hand.players


@kernel
def _follow(hand: Record, seats: Any, steps: Any, public: Record, notes: Record, spare: Ints) -> None:
    _begin(hand, seats, public, notes)
    antes = 0
    for step in steps:
        antes += step.kind == t.POST and step.number == _ANTE
    for at in range(len(steps)):
        if hand.fault.what != r.FINE:
            return
        step = steps[at]
        step.event, step.actor = r.NO_EVENT, step.seat
        if not notes.opened and t.POST < step.kind <= t.BOARD:
            _open_preflop(hand, public, notes)
        if step.kind == t.BOARD:
            _board(hand, step, at, public, notes)
        elif step.seat >= hand.players or (step.seat < 0 and not t.POST < step.kind < t.BOARD):
            remark(hand.fault, wide(r.BAD_SEAT), at, wide(NOBODY), step.seat, hand.players)
        elif step.amount < 0 and (step.kind in (t.POST, t.REFUND, t.COLLECT) or t.CALL <= step.kind <= t.RAISE_HAND_TO):
            remark(hand.fault, wide(r.BAD_AMOUNT), at, step.seat, wide(0), wide(0))
        elif step.kind == t.POST:
            _post(hand, seats[step.seat], step, at, public, notes, antes == 1)
        elif step.kind < t.BOARD:
            _act(hand, seats, step, at, public, notes)
        elif step.kind <= t.MUCK:
            _show(hand, seats[step.seat], step, at, public, notes)
        elif step.kind == t.REFUND:
            seats[step.seat].returned += step.amount
            notes.refunded = True
        elif step.kind == t.COLLECT:
            seats[step.seat].collected += step.amount
        else:
            seats[step.seat].cashed_out = True
            seats[step.seat].won += step.amount
    if hand.fault.what == r.FINE:
        if not notes.opened:
            _open_preflop(hand, public, notes)
        _close_round(hand, wide(-1), public, notes)
        settle(hand, seats, public, notes, spare)


@kernel
def _begin(hand: Record, seats: Any, public: Record, notes: Record) -> None:
    rules = public.rules
    rules.players, rules.limit, rules.bets = hand.players, hand.limit, 0
    rules.small_blind, rules.big_blind = hand.small_blind, hand.big_blind
    rules.small_bet = hand.small_bet if hand.small_bet > 0 else hand.big_blind
    rules.big_bet = hand.big_bet if hand.big_bet > 0 else rules.small_bet
    betting.sit(public, hand.button)
    public.extra = max(hand.added, 0)
    hand.fault.what = hand.oddity.what = r.FINE
    hand.cards = notes.mucked = notes.lapsed = notes.revealed = notes.opened = notes.irregular = notes.refunded = 0
    notes.opener = hand.button
    for run in range(t.MOST_RUNS):
        notes.boards[run] = 0
    if hand.button >= hand.players:
        remark(hand.fault, wide(r.BAD_SEAT), wide(-1), wide(NOBODY), hand.button, hand.players)
    if hand.big_blind <= 0:
        remark(hand.fault, wide(r.NO_STAKES), wide(-1), wide(NOBODY), wide(0), wide(0))
    for place in range(MOST_PLAYERS):
        notes.holes[place] = notes.shown[place] = notes.uncalled[place] = 0
    for place in range(hand.players):
        seat = seats[place]
        seat.hole = seat.paid = seat.returned = seat.won = seat.collected = seat.cashed_out = 0
        if seat.stack >= 0:
            public.stacks[place] = seat.stack
        _learn(hand, seat, place, seat.cards, wide(-1), notes)
        seat.seen_dealt = count(notes.holes[place]) == 2


@kernel
def _bits(cards: int) -> int:
    found = 0
    while cards > 0:
        found, cards = found | 1 << (cards & _DIGIT) >> 1, cards >> t.CARD_BITS
    return found


@kernel
def _learn(hand: Record, seat: Record, place: int, cards: int, at: int, notes: Record) -> int:
    """Add packed cards to what is known of a seat's. Gives them as a set."""
    given = 0
    while cards > 0:
        card, cards = (cards & _DIGIT) - 1, cards >> t.CARD_BITS
        if card < 0:
            continue
        if has(given, card) or has(hand.cards & ~notes.holes[place], card):
            remark(hand.fault, wide(r.CARD_TWICE), at, place, card, wide(0))
        elif not has(notes.holes[place], card):
            if count(notes.holes[place]) == 2:
                remark(hand.fault, wide(r.OTHER_CARDS), at, place, card, wide(0))
                break
            seat.hole |= card + 1 << t.CARD_BITS * count(notes.holes[place])
            notes.holes[place] |= 1 << card
        given |= 1 << card
        hand.cards |= 1 << card
    return given


@kernel
def _post(hand: Record, seat: Record, step: Record, at: int, public: Record, notes: Record, lone_ante: bool) -> None:
    kind, amount = step.number, step.amount
    if notes.second_reading and not hand.terse > 0:
        # In some rooms a missed small blind is live, and a straddle takes in the blind that its payer has posted.
        kind = _ENTRY if kind == _DEAD else kind
        amount -= min(public.bets[step.seat], amount) if kind == _STRADDLE else 0
    if amount > public.stacks[step.seat] and not hand.terse > 0:
        remark(hand.fault, wide(r.OVER_STACK if seat.stack >= 0 else r.OUT_OF_HAND), at, step.seat, amount, seat.stack)
    how = betting.BLIND if kind >= _SMALL else betting.DEAD if kind == _DEAD or lone_ante else betting.ANTE
    step.adds = betting.post(public, step.seat, amount, wide(how))
    step.event = kind if step.adds else r.NO_EVENT
    seat.paid += step.adds
    if step.all_in > 0:
        betting.declare_all_in(public, step.seat)
    if kind in (_BIG, _STRADDLE) or (kind == _SMALL and public.to_match == 0 and notes.opener == hand.button):
        notes.opener = step.seat
    notes.irregular |= kind in (_DEAD, _STRADDLE, _ENTRY)
    notes.opened = False


@kernel
def _open_preflop(hand: Record, public: Record, notes: Record) -> None:
    blinds = 0
    for seat in range(hand.players):
        blinds = max(blinds, public.bets[seat])
    notes.irregular |= blinds < hand.big_blind
    # Rooms make a call the full big blind even if that was posted short. PHH's own reader does not.
    in_full = blinds > 0 and (not hand.terse > 0 or notes.second_reading > 0)
    betting.open_round(public, notes.opener, hand.big_blind if in_full else 0)
    notes.opened, notes.moved = True, False


@kernel
def _act(hand: Record, seats: Any, step: Record, at: int, public: Record, notes: Record) -> None:
    seat, kind = step.seat if step.seat >= 0 else public.mover, step.kind
    if seat == NOBODY:
        remark(hand.fault, wide(r.NOBODY_TO_ACT), at, seat, wide(0), wide(0))
        return
    # Who opens is a matter of house rules after a straddle, and with two players.
    any_may_open = hand.players == 2 or (notes.irregular and public.street == PREFLOP)
    if any_may_open and not notes.moved and has(public.waiting, seat):
        public.mover = seat
    bet, due = public.bets[seat], betting.to_call(public, seat)
    adds = _added(step, public, notes, seat)
    if not has(public.live, seat) and adds == 0:
        remark(hand.oddity, wide(r.ODD_TURN), at, seat, wide(0), public.mover)
        return
    if not has(public.live, seat) or adds > public.stacks[seat]:
        known = has(public.live, seat) and seats[seat].stack >= 0
        remark(hand.fault, wide(r.OVER_STACK if known else r.OUT_OF_HAND), at, seat, adds, public.stacks[seat])
        return
    short = step.all_in > 0 or adds == public.stacks[seat]
    if kind != t.FOLD and seat != public.mover and (adds > 0 or public.mover != NOBODY):
        remark(hand.oddity, wide(r.ODD_TURN), at, seat, wide(0), public.mover)
    elif t.CHECK <= kind <= t.CALL_TO and adds != due and not (short and adds < due):
        if not (notes.irregular and public.street == PREFLOP and public.to_match == hand.big_blind):
            remark(hand.oddity, wide(r.ODD_CALL), at, seat, adds, due)
    elif kind >= t.BET and not short and (hand.limit != FIXED or hand.big_bet > 0):
        least, most = betting.raise_limits(public, seat)
        # After a short all-in, rooms differ in what a raise must be.
        if most > 0 and not least <= bet + adds <= most and not (public.all_in or notes.irregular):
            remark(hand.oddity, wide(r.ODD_SIZE), at, seat, bet + adds, least if bet + adds < least else most)

    raising = _RAISE if public.to_match else _BET
    step.event = _FOLD if kind == t.FOLD else raising if kind >= t.BET else _CALL if adds else _CHECK
    step.actor, step.street, step.adds, step.total = seat, public.street, adds, bet + adds
    step.to_call, step.pot = adds if short and step.event == _CALL else due, betting.pot(public)
    # As a raise to the logged total, since the kernel's call would put in what the rules ask.
    betting.act(public, seat, wide(betting.FOLD if kind == t.FOLD else betting.RAISE), bet + adds)
    if step.all_in > 0:
        betting.declare_all_in(public, seat)
    step.left_all_in = adds > 0 and has(public.all_in, seat)
    seats[seat].paid += adds
    notes.lapsed &= ~(1 << seat)
    notes.moved = True


@kernel
def _added(step: Record, public: Record, notes: Record, seat: int) -> int:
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
def _close_round(hand: Record, at: int, public: Record, notes: Record) -> None:
    # Without blinds there may be no betting before the flop at all, as in a bomb pot.
    if public.mover != NOBODY and (notes.moved or public.street > PREFLOP or not notes.irregular):
        unfinished = hand.unpaid > 0 and (at < 0 or public.to_match > 0)
        what = r.UNFINISHED if unfinished else r.ODD_ROUND
        remark(hand.fault if unfinished else hand.oddity, wide(what), at, public.mover, wide(0), wide(0))
        for seat in range(hand.players):
            if has(public.waiting, seat) and public.bets[seat] < public.to_match:
                notes.lapsed |= 1 << seat
    seat, amount = betting.close_round(public)
    notes.uncalled[seat] += amount


@kernel
def _board(hand: Record, step: Record, at: int, public: Record, notes: Record) -> None:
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
    if not in_order or count(notes.boards[run]) != before or given not in (size, before + size):
        remark(hand.fault, wide(r.BAD_BOARD), at, wide(NOBODY), given, street if in_order else 0)
        return
    for place in range(given):
        card = (step.cards >> t.CARD_BITS * place & _DIGIT) - 1
        if card < 0 or has(fresh, card):
            remark(hand.fault, wide(r.BAD_BOARD if card < 0 else r.CARD_TWICE), at, wide(NOBODY), card, street)
        elif place < given - size:
            earlier |= 1 << card
        else:
            fresh |= 1 << card
    if earlier and earlier != notes.boards[run]:
        remark(hand.oddity, wide(r.ODD_BOARD), at, wide(NOBODY), wide(0), wide(0))
    notes.boards[run] |= fresh
    if run and notes.boards[run] == notes.first_run[street]:
        return  # a street that the runs share, written out again
    if hand.cards & fresh:
        remark(hand.fault, wide(r.CARD_TWICE), at, wide(NOBODY), lowest(hand.cards & fresh), wide(0))
    hand.cards |= fresh
    step.event, step.street, step.turned = 0, street, step.cards >> t.CARD_BITS * (given - size)
    if run == 0:
        notes.first_run[street] = notes.boards[0]
        _close_round(hand, at, public, notes)
        betting.open_round(public, hand.button, wide(0))
        notes.moved = False


@kernel
def _show(hand: Record, seat: Record, step: Record, at: int, public: Record, notes: Record) -> None:
    place, cards = step.seat, step.cards if step.cards > 0 else seat.hole
    if step.kind == t.SHOW_IF_IN and not (has(public.live, place) and count(public.live) > 1):
        return
    fresh = _bits(cards) & ~notes.holes[place]
    impossible = fresh if count(fresh | notes.holes[place]) > 2 else fresh & hand.cards
    if impossible and hand.pot >= 0:
        # The room's own account of the money does not rest on this line.
        remark(hand.oddity, wide(r.ODD_SHOW), at, place, lowest(impossible), wide(0))
        return
    given = _learn(hand, seat, place, cards, at, notes)
    if step.kind in (t.MUCK, t.REVEAL):
        notes.mucked |= 1 << place
        notes.revealed |= (step.kind == t.REVEAL) << place
    elif step.kind != t.KNOWN and given & ~notes.shown[place]:
        notes.shown[place] |= given
        step.event, step.turned = 0, cards if count(given) == 2 else lowest(given) + 1
