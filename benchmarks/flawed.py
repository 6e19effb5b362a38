"""Bots with a known leak, and bots that look at the other hands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cardtable.games.cribbage.scoring import extended, peg_points, pips
from cardtable.games.cribbage.table import CribbageTable
from cardtable.games.cribbage.view import CribbageView, Pair
from cardtable.games.gin.melds import deadwood, in_some_meld
from cardtable.games.gin.table import GinTable
from cardtable.games.gin.view import Action, GinView
from cardtable.games.holdem.events import Street
from cardtable.games.holdem.ranking import category, strength
from cardtable.games.holdem.table import HoldemTable
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.games.ohhell import kernels as ohhell
from cardtable.games.ohhell.players.search import own_move
from cardtable.games.ohhell.table import OhHellTable
from cardtable.games.ohhell.view import OhHellView
from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from cardtable.matches.seating import bot_seed, deal_seed, entrant_at
from cardtable.players.entrants import Entrant, entrant
from cardtable.players.parameters import Parameters
from cardtable.rules.cards import cards_of
from logparse.formats.interface import Naming
from logparse.formats.log_folder import LogFolder
from logparse.formats.registry import Formats


class Planted(NamedTuple):
    """`change` takes a view and the `sound` bot's move to the leaky one. A review should name it as `fault`."""

    game: str
    fault: str
    opponent: str
    change: Callable[[Any, int], int]
    sound: str = "heuristic"

    def entrant(self) -> Entrant:
        return Entrant("leaky", _Maker(entrant(self.game, self.sound), self.change))


@dataclass(frozen=True)
class _Maker:
    sound: Entrant
    change: Callable[[Any, int], int]

    def __call__(self, seed: int) -> "_Leaky":
        return _Leaky(self.sound.new_bot(seed), self.change)


class _Leaky:
    def __init__(self, sound: Any, change: Callable[[Any, int], int]) -> None:
        self._sound, self._change, self.finish = sound, change, sound.finish

    def choose(self, view: Any) -> int:
        move = self._sound.choose(view)
        return changed if (changed := self._change(view, move)) in view.legal else int(move)


def _overbids_large_hands(view: OhHellView, move: int) -> int:
    return move + 2 if view.bidding and view.size >= 10 else move


def _takes_court_cards(view: GinView, move: int) -> int:
    return Action.TAKE if Action.TAKE in view.legal and view.pile[-1].rank in "JQK" and view.stock_left > 24 else move


def _lays_away_its_lowest_as_dealer(view: CribbageView, move: int) -> int:
    lowest = sorted(view.hand, key=lambda card: card % 13)[:2]
    return Pair.of(*lowest) if view.discarding and view.seat == view.dealer else move


def _folds_on_the_turn(view: HoldemView, move: int) -> int:
    return Move.FOLD if view.street is Street.TURN else move


def _folds_a_pair_on_the_river(view: HoldemView, move: int) -> int:
    paired = category(strength(view.held | view.public["board"])) > category(strength(view.public["board"]))
    return Move.FOLD if view.street is Street.RIVER and paired else move


_STEADY = "heuristic:modelling.learning=0"  # one that learnt would exploit a leak, and play otherwise once it was gone
LEAKS = {
    "ohhell": [Planted("ohhell", "overbids", "baseline", _overbids_large_hands)],
    "gin": [Planted("gin", "wrongly takes upcards", "baseline", _takes_court_cards)],
    "cribbage": [Planted("cribbage", "breaks up its best hand", "baseline", _lays_away_its_lowest_as_dealer)],
    "holdem": [
        Planted("holdem", "folds too much", _STEADY, _folds_on_the_turn),
        Planted("holdem", "folds too much", _STEADY, _folds_a_pair_on_the_river),
        Planted("holdem", "folds too much", _STEADY, _folds_on_the_turn, "search:samples=24"),
    ],
}

_RULE_OF_THUMB = Parameters.load("untuned")["ohhell"].policy.record()


def _plays_it_out(table: OhHellTable, view: OhHellView, move: int) -> int:
    def points(card: int) -> int:
        ohhell.apply(state := table.state.copy(), int(card))
        while (public := state["public"])["phase"] != ohhell.SCORED:
            ohhell.apply(state, own_move(public, state["hands"][public["mover"]], _RULE_OF_THUMB))
        return int(public["totals"][view.seat])

    return move if view.bidding else max((move, *view.legal), key=points)


def _feeds_nothing(table: GinTable, view: GinView, move: int) -> int:
    theirs = table.state["hands"][1 - view.seat]
    if isinstance(move, Action) or not in_some_meld(theirs, int(move)):
        return move
    safe = [card for card in view.legal if not in_some_meld(theirs, int(card))]
    return min(safe, key=lambda card: deadwood(view.held & ~(1 << card)), default=move)


def _allows_no_reply(table: CribbageTable, view: CribbageView, move: int) -> int:
    def gain(card: int) -> int:
        line, total = extended(view.public["line"], card % 13), view.count + pips(card % 13)
        replies = [(one % 13, total + pips(one % 13)) for one in cards_of(table.state["hands"][1 - view.seat])]
        worst = max((peg_points(extended(line, rank), then) for rank, then in replies if then <= 31), default=0)
        return peg_points(line, total) - worst

    return move if view.discarding else max((move, *view.legal), key=gain)


def _knows_who_is_ahead(table: HoldemTable, view: HoldemView, move: int) -> int:
    values = {seat: strength(table.state["hands"][seat] | view.public["board"]) for seat in view.live}
    return move if not view.street else view.legal[-1 if values[view.seat] == max(values.values()) else 0]


CHEATS: dict[str, Callable[..., int]] = {
    "ohhell": _plays_it_out,
    "gin": _feeds_nothing,
    "cribbage": _allows_no_reply,
    "holdem": _knows_who_is_ahead,
}
PEEKER = "peeker"


def log_peeking(game: str, others: Sequence[str], games: int, seed: int, folder: Path) -> None:
    """The match loop shows no bot the table, so these games are played here. The peeker is otherwise `heuristic`."""
    match = Match.between(game, [Entrant(PEEKER, entrant(game, "heuristic").new_bot), *others], seed=seed)
    seats, names = len(match.entrants), tuple(one.name for one in match.entrants)
    with LogFolder(folder, Formats(), "kibitz", Naming(f"{game}-{seed}", names, 0, "Generated.")) as logs:
        for index in range(games):
            seated = [match.entrants[entrant_at(seat, index, seats)] for seat in range(seats)]
            bots = [one.new_bot(bot_seed(seed, index, seat)) for seat, one in enumerate(seated)]
            table = GAMES[game].table(match.rules, [one.name for one in seated], deal_seed(seed, index, seats), index)
            while not table.over:
                move = bots[table.to_move].choose(view := table.view(table.to_move))
                table.play(CHEATS[game](table, view, move) if seated[view.seat].name == PEEKER else move)
            logs.keep(logs.render(table.events))
