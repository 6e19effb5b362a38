"""Following logged hands through the betting kernels. The log's amounts stand; the rules say what is odd in them."""

from cardtable.games.holdem import betting
from cardtable.games.holdem.betting import NOBODY, Public
from cardtable.games.holdem.events import Forced
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.rules.bits import count
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints, RecordArray
from logparse.games.holdem import dealing, moves
from logparse.games.holdem import records as r
from logparse.games.holdem import transcript as t
from logparse.games.holdem.records import Hand, Notes, Seat, Step
from logparse.games.holdem.settling import remark, settle

_ANTE, _SMALL, _BIG = int(Forced.ANTE), int(Forced.SMALL_BLIND), int(Forced.BIG_BLIND)


@kernel
def referee(
    hands: RecordArray[Hand],
    all_seats: RecordArray[Seat],
    all_steps: RecordArray[Step],
    public: Public,
    notes: Notes,
    spare: Ints,
) -> None:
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
            elif hand.oddity.what == r.ODD_PAYOUT and hand.whole_antes < 0:
                hand.whole_antes = 1  # the one other way to share out the pots
            else:
                attempt += 3 if hand.fault.what == r.FINE else 1
        if topped_up != NOBODY:
            remark(
                hand.oddity,
                as_int64(r.ODD_STACK),
                as_int64(topped_up_at),
                as_int64(topped_up),
                as_int64(0),
                as_int64(0),
            )


@kernel
def _find_stakes(hand: Hand, seats: RecordArray[Seat], steps: RecordArray[Step]) -> None:
    """Take the blinds from the posts that were made in full, and a missing button from the blinds."""
    small, big, ante = NOBODY, NOBODY, 0
    for step in steps:
        if step.kind != t.POST or not 0 <= step.seat < hand.players:
            continue
        stack = seats[step.seat].stack
        in_full = not hand.terse > 0 and step.all_in <= 0 and (stack < 0 or step.amount + ante < stack)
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
def _follow(
    hand: Hand, seats: RecordArray[Seat], steps: RecordArray[Step], public: Public, notes: Notes, spare: Ints
) -> None:
    _begin(hand, seats, public, notes)
    antes = 0
    for step in steps:
        antes += step.kind == t.POST and step.number == _ANTE
    whole_antes = hand.whole_antes > 0 if hand.whole_antes >= 0 else antes == 1
    for at in range(len(steps)):
        if hand.fault.what != r.FINE:
            return
        step = steps[at]
        step.event, step.actor = r.NO_EVENT, step.seat
        if not notes.opened and t.POST < step.kind <= t.BOARD:
            moves.open_preflop(hand, public, notes)
        if step.kind == t.BOARD:
            dealing.board(hand, step, at, public, notes)
        elif step.seat >= hand.players or (step.seat < 0 and not t.POST < step.kind < t.BOARD):
            remark(hand.fault, as_int64(r.BAD_SEAT), at, as_int64(NOBODY), step.seat, hand.players)
        elif step.amount < 0 and (step.kind in (t.POST, t.REFUND, t.COLLECT) or t.CALL <= step.kind <= t.RAISE_HAND_TO):
            remark(hand.fault, as_int64(r.BAD_AMOUNT), at, step.seat, as_int64(0), as_int64(0))
        elif step.kind == t.POST:
            moves.post(hand, seats[step.seat], step, at, public, notes, whole_antes)
        elif step.kind < t.BOARD:
            moves.act(hand, seats, step, at, public, notes)
        elif step.kind <= t.MUCK:
            dealing.show(hand, seats[step.seat], step, at, public, notes)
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
            moves.open_preflop(hand, public, notes)
        moves.close_round(hand, as_int64(-1), public, notes)
        settle(hand, seats, public, notes, spare)


@kernel
def _begin(hand: Hand, seats: RecordArray[Seat], public: Public, notes: Notes) -> None:
    rules = public.rules
    rules.players, rules.limit, rules.bets = hand.players, hand.limit, 0
    rules.small_blind, rules.big_blind = hand.small_blind, hand.big_blind
    rules.small_bet = hand.small_bet if hand.small_bet > 0 else hand.big_blind
    rules.big_bet = hand.big_bet if hand.big_bet > 0 else rules.small_bet
    betting.sit(public, hand.button)
    public.extra = max(hand.added, 0)
    hand.fault.what = hand.oddity.what = r.FINE
    hand.cards = notes.mucked = notes.lapsed = notes.revealed = notes.opened = notes.irregular = notes.refunded = 0
    notes.opener, notes.unknown = hand.button, 0
    for run in range(t.MOST_RUNS):
        notes.boards[run] = 0
    if hand.button >= hand.players:
        remark(hand.fault, as_int64(r.BAD_SEAT), as_int64(-1), as_int64(NOBODY), hand.button, hand.players)
    if hand.big_blind <= 0:
        remark(hand.fault, as_int64(r.NO_STAKES), as_int64(-1), as_int64(NOBODY), as_int64(0), as_int64(0))
    for place in range(MOST_PLAYERS):
        notes.holes[place] = notes.shown[place] = notes.uncalled[place] = 0
    for place in range(hand.players):
        seat = seats[place]
        seat.hole = seat.paid = seat.returned = seat.won = seat.collected = seat.cashed_out = 0
        if seat.stack >= 0:
            public.stacks[place] = seat.stack
        dealing.learn(hand, seat, place, seat.cards, as_int64(-1), notes)
        seat.seen_dealt = count(notes.holes[place]) == 2
