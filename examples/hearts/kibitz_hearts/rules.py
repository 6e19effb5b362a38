"""The rules of Hearts for four: pass three cards, then avoid taking hearts and the queen of spades."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from cardtable.rules.cards import CARDS, Card, Suit, bits_of
from cardtable.rules.events import Event, HandStart, Seat
from cardtable.rules.game import Game, Table, View
from cardtable.rules.rule_sets import RuleSet

SEATS, PASSED, ALL_POINTS = 4, 3, 26
OPENING_LEAD, QUEEN = Card.named("2C"), Card.named("QS")


@dataclass(frozen=True, slots=True, kw_only=True)
class HeartsRules(RuleSet):
    """Each field is an option of `--rules`, as in `standard,target=50,passing=off`."""

    players: int = SEATS
    target: int = 100  # the game ends when someone has taken this many points
    passing: bool = True

    def __post_init__(self) -> None:
        self.require("players", SEATS, SEATS)
        self.require("target", 1, 1000)


RULE_SETS = {"standard": HeartsRules(name="standard")}


@dataclass(frozen=True, slots=True, kw_only=True)
class Deal(HandStart):
    """The start of a hand. Each seat passes to the one `passed_by` places on, or keeps its cards if that is 0."""

    number: int
    passed_by: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Pass(Event):
    seat: int
    card: Card


@dataclass(frozen=True, slots=True, kw_only=True)
class Play(Event):
    trick: int
    seat: int
    card: Card


@dataclass(frozen=True, slots=True, kw_only=True)
class Score(Event):
    """A seat's penalty `points` for the hand. One who takes them all has shot the `moon`, and the others get them."""

    seat: int
    points: int
    queen: bool
    moon: bool


@dataclass(frozen=True, slots=True)
class HeartsView(View):
    """What a seat knows. `trick` has the cards on the table, the lead first."""

    passing: bool
    trick: tuple[Card, ...]
    played: tuple[Card, ...]
    totals: tuple[int, ...]


def height(card: Card) -> int:
    """A card's place in its suit, from 0 for the two to 12 for the ace."""
    return (card - 1) % 13


def penalty(card: Card) -> int:
    return 13 if card == QUEEN else int(card.suit == Suit.HEARTS)


class HeartsTable(Table[HeartsView]):
    """A game of Hearts. A move is one card, to pass or to play. A total is the negative of the points taken.

    With `number` and `dealt`, the game starts at that hand of a log.
    """

    rules: HeartsRules
    rule_sets = RULE_SETS
    number = to_move = 0
    over = False
    totals: tuple[int, ...] = (0,) * SEATS

    def __init__(
        self,
        rules: HeartsRules,
        players: Sequence[str],
        seed: int,
        game_id: int = 0,
        number: int = 1,
        dealt: Sequence[Sequence[Card]] = (),
    ) -> None:
        super().__init__(rules, players, seed, game_id)
        self._deal(number, dealt)

    def _deal(self, number: int, dealt: Sequence[Sequence[Card]] = ()) -> None:
        deck = Random(f"{self.seed} {number}").sample(CARDS, len(CARDS))
        self._hands = [sorted(cards) for cards in dealt or [deck[seat::SEATS] for seat in range(SEATS)]]
        if any(len(hand) != len(CARDS) // SEATS for hand in self._hands):
            raise ValueError("each seat must be dealt 13 cards")
        self.number, self._passed_by = number, (0, 1, 3, 2)[number % 4] if self.rules.passing else 0
        self._passed: list[Card] = []
        self._played: list[Card] = []
        self._taken: list[list[Card]] = [[] for _ in range(SEATS)]
        self._begin_hand(Deal, number=number, passed_by=self._passed_by)
        for seat, player in enumerate(self.players):
            self._emit(Seat, seat=seat, player=player, cards=tuple(self._hands[seat]))
        self.to_move = 0 if self._passing else self._holder_of(OPENING_LEAD)

    @property
    def _passing(self) -> bool:
        return self._passed_by > 0 and len(self._passed) < PASSED * SEATS

    @property
    def _trick(self) -> list[Card]:
        return self._played[len(self._played) // SEATS * SEATS :]

    def _holder_of(self, card: Card) -> int:
        return next(seat for seat, hand in enumerate(self._hands) if card in hand)

    def legal_moves(self) -> tuple[int, ...]:
        hand = self._hands[self.to_move]
        if self._passing:
            return tuple(hand)
        if not self._played:
            return (OPENING_LEAD,)
        if not self._trick:
            broken = any(card.suit == Suit.HEARTS for card in self._played)
            return tuple([card for card in hand if broken or card.suit != Suit.HEARTS] or hand)
        following = [card for card in hand if card.suit == self._trick[0].suit]
        harmless = [card for card in hand if not penalty(card)] if len(self._played) < SEATS else []
        return tuple(following or harmless or hand)

    def view(self, seat: int) -> HeartsView:
        legal, held = self.legal_moves() if seat == self.to_move else (), bits_of(self._hands[seat])
        return HeartsView(seat, legal, held, self._passing, tuple(self._trick), tuple(self._played), self.totals)

    def _apply(self, move: int) -> None:
        self._hands[self.to_move].remove(card := CARDS[move])
        (self._pass if self._passing else self._play)(card)

    def _pass(self, card: Card) -> None:
        self._emit(Pass, seat=self.to_move, card=card)
        self._passed.append(card)
        self.to_move = len(self._passed) // PASSED
        if not self._passing:
            for place, passed in enumerate(self._passed):
                self._hands[(place // PASSED + self._passed_by) % SEATS].append(passed)
            self._hands = list(map(sorted, self._hands))
            self.to_move = self._holder_of(OPENING_LEAD)

    def _play(self, card: Card) -> None:
        self._emit(Play, trick=len(self._played) // SEATS + 1, seat=self.to_move, card=card)
        trick = [*self._trick, card]
        self._played.append(card)
        self.to_move = (self.to_move + 1) % SEATS
        if len(trick) == SEATS:
            best = max((one for one in trick if one.suit == trick[0].suit), key=height)
            self.to_move = (self.to_move + trick.index(best)) % SEATS
            self._taken[self.to_move] += trick
        if len(self._played) == len(CARDS):
            self._score()

    def _score(self) -> None:
        taken = [sum(map(penalty, cards)) for cards in self._taken]
        points = [ALL_POINTS - own for own in taken] if ALL_POINTS in taken else taken
        for seat, cards in enumerate(self._taken):
            self._emit(Score, seat=seat, points=points[seat], queen=QUEEN in cards, moon=taken[seat] == ALL_POINTS)
        self.totals = tuple(total - lost for total, lost in zip(self.totals, points, strict=True))
        self.over = min(self.totals) <= -self.rules.target
        if not self.over:
            self._deal(self.number + 1)


GAME = Game(
    "hearts",
    "Hearts",
    RULE_SETS,
    HeartsTable,
    {"deals": Deal, "seats": Seat, "passes": Pass, "plays": Play, "scores": Score},
)
