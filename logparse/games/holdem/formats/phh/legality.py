"""PHH's own rules of betting, which are stricter than those of many rooms. pokerkit refuses a hand that breaks them."""

from collections import deque
from collections.abc import Sequence
from decimal import Decimal

from cardtable.games.holdem.events import Act, Action, Street

_MOST_FIXED_BETS = 4


class Betting:
    """A hand's betting as PHH takes it. Players count from 0, and `blinds` are by player, negative for a newcomer's."""

    def __init__(
        self,
        stacks: Sequence[Decimal],
        antes: Sequence[Decimal],
        blinds: Sequence[Decimal],
        sizes: Sequence[Decimal],
        fixed: bool,
    ) -> None:
        """Start a hand. `sizes` has the least bet on each street."""
        left = [max(stack - ante, Decimal()) for stack, ante in zip(stacks, antes, strict=True)]
        self._bets = [min(abs(blind), stack) for blind, stack in zip(blinds, left, strict=True)]
        self._stacks = [stack - bet for stack, bet in zip(left, self._bets, strict=True)]
        self._paid = self._bets.copy()
        self._live, self._sizes, self._fixed = set(range(len(stacks))), sizes, fixed
        highest = max(self._live, key=lambda one: (self._bets[one] * blinds[one].compare(0), one))
        self._open(Street.PREFLOP, highest + 1)

    def fault(self, player: int, action: Action) -> str | None:
        """Make the move, or say why PHH does not allow it."""
        if action.street != self._street:
            if self._owing():
                return "a round of betting that is not finished"
            self._bets = [Decimal()] * len(self._bets)
            self._open(action.street, 0)
        if not self._stacks[player]:
            return "a move by a player who is all-in"
        # A player who is passed over is taken to check, which only one who owes nothing can.
        while player in self._waiting and self._waiting[0] != player and self._waiting[0] not in self._owing():
            self._waiting.popleft()
        if not self._waiting or self._waiting[0] != player:
            return "a move out of turn"
        if action.kind >= Act.BET and (fault := self._fault_in_raise(player, action.total)):
            return fault
        self._move(player, action)
        return None

    def fault_at_end(self, paid: Sequence[Decimal]) -> str | None:
        """Why the moves do not come to what the log has each player pay in blinds and bets, if they do not."""
        if self._owing():
            return "a round of betting that is not finished"
        if _matched(paid) != _matched(self._paid):
            return "a call of more than the highest bet, as after a big blind that is all-in for less"
        return None

    def is_to_act(self, player: int, street: Street) -> bool:
        """Whether PHH asks the player for a move. It does not when all the others are all-in for less."""
        if street == self._street:
            return player in self._waiting
        return bool(self._stacks[player]) and sum(bool(self._stacks[one]) for one in self._live) > 1

    def _owing(self) -> list[int]:
        return [one for one in self._waiting if self._bets[one] < max(self._bets)]

    def has_chips(self, player: int) -> bool:
        return self._stacks[player] > 0

    def is_last_word(self, player: int) -> bool:
        """Whether none of the others has the chips to put in more than the highest bet."""
        return all(self._bets[one] + self._stacks[one] <= max(self._bets) for one in self._live - {player})

    def _open(self, street: Street, first: int) -> None:
        self._street, self._raise_size, self._raises = street, Decimal(), 0
        self._acted: set[int] = set()
        self._short_raises: list[Decimal] = []
        covered = sorted(self._bets[one] + self._stacks[one] for one in self._live)[-2:][0]
        self._waiting = deque(one for one in self._able(first) if self._bets[one] < covered)
        if len(self._waiting) == 1 and not self._owing():
            self._waiting.clear()

    def _able(self, first: int) -> list[int]:
        players = len(self._stacks)
        order = ((first + place) % players for place in range(players))
        return [one for one in order if one in self._live and self._stacks[one]]

    def _fault_in_raise(self, player: int, total: Decimal) -> str | None:
        highest, everything = max(self._bets), self._bets[player] + self._stacks[player]
        least = min(highest + max(self._raise_size, self._sizes[self._street]), everything)
        short = self._short_raises and sum(self._short_raises) < self._raise_size and player in self._acted
        if short or min(highest, everything) - self._bets[player] < self._raise_size:
            return "a raise after an all-in that was short of a raise"
        if self._fixed and self._raises == _MOST_FIXED_BETS:
            return f"more than {_MOST_FIXED_BETS} bets and raises in a round of fixed limit"
        if self.is_last_word(player):
            return "a raise that nobody has the chips to answer"
        if everything <= highest or total < least or total > (least if self._fixed else everything):
            return "a bet or raise of this size"
        return None

    def _move(self, player: int, action: Action) -> None:
        highest = max(self._bets)
        self._waiting.popleft()
        if action.kind == Act.FOLD:
            self._live.remove(player)
        else:
            adds = min((action.total if action.kind >= Act.BET else highest) - self._bets[player], self._stacks[player])
            self._bets[player] += adds
            self._paid[player] += adds
            self._stacks[player] -= adds
        if (rise := self._bets[player] - highest) > 0:
            self._waiting = deque(one for one in self._able(player) if one != player)
            if rise >= self._raise_size:
                self._acted.clear()
            self._raise_size, self._raises = max(self._raise_size, rise), self._raises + 1
            self._short_raises = [] if self._stacks[player] else [*self._short_raises, rise]
            if sum(self._short_raises) >= self._raise_size:
                self._short_raises = []
        self._acted.add(player)
        if len(self._live) < 2:
            self._waiting.clear()


def _matched(paid: Sequence[Decimal]) -> list[Decimal]:
    """The amounts without the part of the highest that nobody has called."""
    second = sorted(paid)[-2]
    return [min(one, second) for one in paid]
