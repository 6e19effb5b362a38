"""The kernel that walks a gin transcript through the rules."""

from cardtable.games.gin import kernels, melds
from cardtable.games.gin.kernels import Public, State
from cardtable.rules.bits import count, has, lowest
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import RecordArray
from logparse.games.gin import records as r
from logparse.games.gin import transcript
from logparse.games.gin.records import Hand, Step


@kernel
def referee(hands: RecordArray[Hand], steps: RecordArray[Step], states: RecordArray[State]) -> None:
    """Check each hand, with the state that belongs to its rule set. A hand stops at its first fault."""
    for hand in hands:
        state = states[hand.rules]
        hand.starter = hand.caller = hand.fault_card = hand.due_winner = -1
        for index in range(hand.first, hand.last):
            step = steps[index]
            hand.fault_at, hand.fault_card = index, step.card
            if step.kind == transcript.FORFEIT and hand.stage in (r.PLAYING, r.SHOWING):
                hand.stage, hand.ending = r.CLOSED, kernels.BY_FORFEIT
            elif hand.stage == r.DEALING:
                hand.fault = _deal(hand, step, state)
            elif hand.stage == r.PLAYING:
                hand.fault = _play(hand, step, state)
            elif hand.stage == r.SHOWING:
                hand.fault = _show(hand, step, state)
            elif step.kind != transcript.WIN:
                hand.fault = r.MISSING
            if hand.fault:
                break
        if not hand.fault and hand.stage != r.CLOSED:
            hand.fault = r.UNFINISHED
        hand.phase, hand.mover = state.public.phase, state.public.mover


@kernel
def _deal(hand: Hand, step: Step, state: State) -> int:
    if step.kind == transcript.DEAL and not has(hand.seats_dealt, step.seat):
        cards = max(step.cards, 0)
        if step.cards >= 0 and (step.number != 10 or count(cards) != 10):
            return r.NOT_TEN
        if cards & hand.seen:
            hand.fault_card = lowest(cards & hand.seen)
            return r.CARD_TWICE
        state.hands[step.seat] = cards
        hand.seen |= cards
        hand.seats_dealt |= 1 << step.seat
    elif step.kind == transcript.START and hand.starter < 0:
        hand.starter = step.seat
    elif step.kind == transcript.TURN_UP and hand.seats_dealt == 3 and hand.starter >= 0:
        if has(hand.seen, step.card):
            return r.CARD_TWICE
        hand.seen |= 1 << step.card
        kernels.begin(state.public, hand.starter, step.card)
        hand.stage, hand.upcard, hand.knock_limit = r.PLAYING, step.card, state.public.knock_limit
    else:
        return r.MISSING
    return r.FINE


@kernel
def _play(hand: Hand, step: Step, state: State) -> int:
    public = state.public
    if step.kind == transcript.SHOW_HAND:
        if public.phase == kernels.DISCARDING:
            return r.MISSING
        differing = step.cards ^ state.hands[step.seat]
        hand.fault_card = lowest(differing & step.cards) if differing & step.cards else -1
        return r.WRONG_CARDS if differing or step.number != 10 else r.FINE
    if step.kind == transcript.CALL:
        return _call(hand, step, state)
    if public.phase == kernels.KNOCKING:
        kernels.apply(state, as_int64(kernels.PLAY_ON))
    if step.kind == transcript.VOID:
        hand.stage, hand.ending = r.CLOSED, kernels.BY_VOID
        return r.FINE if public.phase == kernels.SCORED or _stalled(hand, public) else r.STOCK_REMAINS
    if step.kind == transcript.SHOW_UPCARD:
        return r.FINE if step.card == kernels.upcard(public) else r.NOT_UPCARD
    if step.seat != public.mover or state.hands[step.seat] == 0:
        return r.MISSING
    allowed = kernels.legal(public, state.hands[step.seat], state.drawn)
    step.turn = public.turns + 1
    if step.kind == transcript.DISCARD and public.phase == kernels.DISCARDING:
        if not has(allowed, step.card):
            return r.MUST_KEEP if has(state.hands[step.seat], step.card) else r.NOT_HELD
        kernels.apply(state, step.card)
        step.value = melds.deadwood(state.hands[step.seat])
        return r.FINE
    if step.kind == transcript.DECLINE and public.phase == kernels.OFFERING:
        kernels.apply(state, as_int64(kernels.DECLINE))
        return r.FINE if step.card == hand.upcard else r.NOT_UPCARD
    if step.kind == transcript.DRAW and public.phase <= kernels.DRAWING:
        return _draw(hand, step, state, allowed)
    return r.MISSING


@kernel
def _stalled(hand: Hand, public: Public) -> bool:
    """Whether the hand has run for so long that an engine may stop it."""
    return bool(public.phase != kernels.DISCARDING and public.turns >= hand.most_turns)


@kernel
def _draw(hand: Hand, step: Step, state: State, allowed: int) -> int:
    pickup = step.card == kernels.upcard(state.public)
    if step.number == 1 and not pickup:
        return r.NOT_UPCARD
    pickup &= step.number != 0
    move = kernels.TAKE if pickup else kernels.STOCK
    if not has(allowed, move):
        return r.MUST_DRAW if pickup else r.MISSING
    if not pickup:
        if has(hand.seen, step.card):
            return r.CARD_TWICE
        hand.seen |= 1 << step.card
        state.stock[state.public.stock_left - 1] = step.card
    kernels.apply(state, move)
    step.value = pickup
    return r.FINE


@kernel
def _call(hand: Hand, step: Step, state: State) -> int:
    public = state.public
    just_discarded = public.last_thrown[step.seat] == kernels.upcard(public)
    if not just_discarded or public.phase == kernels.DISCARDING:
        return r.MISSING
    hand.deadwood = melds.deadwood(state.hands[step.seat])
    if step.number == kernels.BY_DROP:
        if not public.rules.drop or (public.stock_left > public.rules.stock_floor and not _stalled(hand, public)):
            return r.STOCK_REMAINS
    elif public.phase != kernels.KNOCKING:
        return r.TOO_MUCH_DEADWOOD
    elif step.number == kernels.BY_GIN and hand.deadwood:
        return r.NOT_GIN
    hand.stage, hand.ending, hand.caller = r.SHOWING, step.number, step.seat
    hand.loose[0], hand.loose[1] = state.hands[0], state.hands[1]
    return r.FINE


@kernel
def _show(hand: Hand, step: Step, state: State) -> int:
    if step.kind == transcript.AWARD:
        return _award(hand, state)
    if step.kind not in (transcript.MELD, transcript.LAY_OFF, transcript.SHOW_DEADWOOD):
        return r.MISSING
    cards = 1 << step.card if step.kind == transcript.LAY_OFF else step.cards
    if step.kind == transcript.MELD and count(cards) != step.number:
        hand.fault_card = -1
        return r.NOT_A_MELD
    if cards & ~hand.loose[step.seat]:
        hand.fault_card = lowest(cards & ~hand.loose[step.seat])
        return r.NOT_HELD
    if step.kind == transcript.SHOW_DEADWOOD:
        step.value = melds.points(cards)
        return r.FINE if cards == hand.loose[step.seat] else r.MISSING
    hand.loose[step.seat] &= ~cards
    if step.kind == transcript.LAY_OFF:
        allowed = state.public.rules.layoffs and step.seat != hand.caller and hand.ending != kernels.BY_GIN
        hand.runs |= cards & (melds.above(hand.runs) | melds.below(hand.runs))
        return r.FINE if allowed and melds.can_lay_off(cards, hand.sets, hand.runs) else r.NO_LAYOFF
    is_run = melds.is_run(cards) and count(cards) <= state.public.rules.longest_run
    if not (is_run or melds.is_set(cards)):
        return r.NOT_A_MELD
    if step.seat == hand.caller:
        hand.runs |= cards if is_run else 0
        hand.sets |= 0 if is_run else cards
    return r.FINE


@kernel
def _award(hand: Hand, state: State) -> int:
    """Work out what is due: from the melds that were logged or, if none were, from the best ones."""
    caller, defender = hand.caller, 1 - hand.caller
    defence = hand.loose[defender]
    if hand.sets | hand.runs:
        hand.deadwood, defender_deadwood = melds.points(hand.loose[caller]), melds.points(defence)
    else:
        if state.public.rules.layoffs and hand.deadwood:
            sets, runs = melds.best_melds(hand.loose[caller])
            defence &= ~melds.best_layoffs(defence, sets, runs)
        defender_deadwood = melds.deadwood(defence)
    if hand.ending != kernels.BY_DROP and hand.deadwood > (0 if hand.ending == kernels.BY_GIN else hand.knock_limit):
        return r.NOT_GIN if hand.ending == kernels.BY_GIN else r.TOO_MUCH_DEADWOOD
    if state.hands[defender]:
        undercut, hand.due_points = kernels.settle(state.public.rules, hand.deadwood, defender_deadwood)
        hand.due_winner = defender if undercut else caller
    hand.stage = r.CLOSED
    return r.FINE
