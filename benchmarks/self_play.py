"""Hands a second on one core: our baselines against each other, beside OpenSpiel driven from Python."""

import random
from collections.abc import Callable
from typing import Any

import pyspiel

from benchmarks.common import arguments, best_seconds
from cardtable.games.ohhell.rules import MONASH
from cardtable.matches.match import Match


def play_out(game: Any, choose: Callable[[Any], int]) -> None:
    state = game.new_initial_state()
    while not state.is_terminal():
        # Every chance move of both games is uniform, and this is the quickest way to draw one.
        state.apply_action(random.choice(state.legal_actions()) if state.is_chance_node() else choose(state))


def their_ohhell(hands: int) -> None:
    """Random moves, which cost it nothing to choose, at our hand sizes."""
    games = [pyspiel.load_game("oh_hell", {"players": 4, "num_tricks_fixed": size}) for size in MONASH.schedule]
    for hand in range(hands):
        play_out(games[hand % len(games)], lambda state: random.choice(state.legal_actions()))


def their_gin(hands: int) -> None:
    game = pyspiel.load_game("gin_rummy")
    for _ in range(hands):
        bots = [pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat) for seat in range(2)]
        play_out(game, lambda state, bots=bots: bots[state.current_player()].step(state))  # type: ignore[misc]


def compare(game: str, seats: int, games: int, theirs: Callable[[int], None], their_hands: int) -> None:
    match = Match.between(game, ["baseline"] * seats)
    ours = match.play(games)["hands"][:, 0].sum() / best_seconds(lambda: match.play(games))
    peer = their_hands / best_seconds(lambda: theirs(their_hands))
    print(f"{game}: kibitz {ours:,.0f} hands a second, OpenSpiel {peer:,.0f}: {ours / peer:.0f} times as fast")


def main() -> None:
    scale = 1 if arguments(__doc__).tiny else 300
    random.seed(0)
    compare("ohhell", 4, 30 * scale, their_ohhell, 19 * scale)
    compare("gin", 2, 30 * scale, their_gin, scale)


if __name__ == "__main__":
    main()
