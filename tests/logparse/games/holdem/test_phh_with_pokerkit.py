"""Random hands that pokerkit plays are read to its stacks, and it replays all that is written as PHH."""

import random
import warnings
from contextlib import suppress
from decimal import Decimal
from itertools import islice

import pytest

import kibitz
from tests.logparse.logs import quick_first
from tests.support import oracle

TINY = Decimal("0.0001")


@pytest.fixture(autouse=True)
def _quietly():
    with warnings.catch_warnings(action="ignore"):
        yield


def random_game(pokerkit, chance, players, chip):
    rest = [0] * (players - 2)
    blinds = chance.choice([[2, 4, *rest]] * 4 + [[0, 4, *rest], [4, 4, *rest], [0, 0, *rest]])
    if players > 2 and chance.random() < 0.3:
        blinds[chance.choice([2, -1])] = chance.choice([8, 8, -4])
    uneven = [chance.randint(0, 4) for _ in range(players)]
    antes = chance.choice([[0] * players, [1] * players, [3] * players, [0, 4, *rest], uneven])
    antes = antes if any(blinds) else [1] * players
    manual = (pokerkit.Automation.HOLE_DEALING, pokerkit.Automation.BOARD_DEALING, pokerkit.Automation.CARD_BURNING)
    automations = tuple(one for one in pokerkit.Automation if one not in manual)
    forced = automations, chance.random() < 0.5, [one * chip for one in antes], [one * chip for one in blinds]
    if chance.random() < 0.3:
        return pokerkit.FixedLimitTexasHoldem(*forced, 4 * chip, 8 * chip)
    return pokerkit.NoLimitTexasHoldem(*forced, 4 * chip)


def random_hand(pokerkit, chance):
    """A hand's history, which does not say who won, and its players' nets."""
    players, chip = chance.randint(2, 7), chance.choice([1, 1, Decimal("0.05")])
    game = random_game(pokerkit, chance, players, chip)
    state = game([chance.randint(1, chance.choice([10, 40, 200])) * chip for _ in range(players)], players)
    # A small deck makes many ties, and so odd chips.
    deck = chance.sample([rank + suit for rank in "AKQJT" for suit in "cdhs"], 20)
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
        elif state.can_deal_hole():
            state.deal_hole(deck.pop() + deck.pop())
        elif state.can_deal_board():
            state.deal_board("".join(deck.pop() for _ in range(state.board_dealing_count)))
        elif state.can_complete_bet_or_raise_to() and chance.random() < 0.25:
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            state.complete_bet_or_raise_to(min(least + chance.choice([0, 3, 7, 500]) * chip, most))
        elif state.can_fold() and chance.random() < 0.3:
            state.fold()
        else:
            state.check_or_call()
    history = pokerkit.HandHistory.from_game_state(game, state, ante_trimming_status=game.ante_trimming_status)
    return history, list(state.payoffs)


def random_hands(pokerkit, chance):
    while True:
        # Uneven antes can leave pokerkit with a pot that nobody may win: it then fails, or burns the chips.
        with suppress(AssertionError):
            history, nets = random_hand(pokerkit, chance)
            if abs(sum(nets)) < TINY:
                yield history, nets


def nets_by_hand(reading):
    return reading.tables["holdem"]["results"].group_by("hand_id", maintain_order=True).agg("net")["net"].to_list()


def assert_close(found, right, history):
    assert all(abs(one - other) < TINY for one, other in zip(found, right, strict=True)), history.dumps()


@pytest.mark.slow
@pytest.mark.parametrize("hands", quick_first([150, 4000]))
def test_random_hands_are_read_and_written_to_pokerkits_stacks(tmp_path, hands):
    pokerkit, chance = oracle("pokerkit"), random.Random(hands)
    histories, nets = zip(*islice(random_hands(pokerkit, chance), hands), strict=True)
    (tmp_path / "random.phhs").write_text(pokerkit.HandHistory.dumps_all(histories))
    reading = kibitz.read(tmp_path / "random.phhs")
    assert reading.problems == []
    for found, right, history in zip(nets_by_hand(reading), nets, histories, strict=True):
        assert_close(found, right, history)

    (file,) = kibitz.convert(reading, tmp_path / "out", to="phh")
    written = list(pokerkit.HandHistory.loads_all(file.read_text()))
    for history in written:
        *_, state = history
        assert_close(state.stacks, history.finishing_stacks, history)
    # In the few that are refused, an ante comes back too late for a blind, and the events do not tell of that.
    assert len(written) >= 0.98 * hands
