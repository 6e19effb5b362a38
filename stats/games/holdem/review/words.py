"""Hold'em's positions and slips, in plain words."""

from cardtable.games.holdem import ranking
from cardtable.games.holdem.players.assessment import assess
from cardtable.games.holdem.players.strategy import HoldemStrategy
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.runtime.records import Floats
from stats.review.coach import Explanation

_OFTEN = 0.2  # for a bet to take the pot
_STREETS = ("before the flop", "on the flop", "on the turn", "on the river")
_FAULTS = {
    "fold": "folds too much",
    "check": "checks when it should bet",
    "bet": "bets when it should check",
    "raise": "raises too much",
}


def name(view: HoldemView, move: int) -> str:
    if move == Move.CALL:
        return "call" if view.to_call else "check"
    return "fold" if move == Move.FOLD else "raise" if view.public["to_match"] else "bet"


def circumstances(view: HoldemView) -> list[str]:
    own, board = (ranking.category(ranking.strength(int(view.public["board"]) | cards)) for cards in (view.held, 0))
    if view.street:
        holding = (
            "with no pair of its own" if own == board else "with one pair" if own == 1 else "with two pair or more"
        )
    else:
        high = sum(card.rank in "TJQKA" for card in view.hand)
        holding = "with a pair or two high cards" if own or high == 2 else "with a low card"
    phrases = [_STREETS[view.street], holding, *["after the flop"] * (view.street > 0)]
    return (
        phrases + ["against several opponents"] * (len(view.live) > 2) + ["on the button"] * (view.seat == view.button)
    )


def explain(view: HoldemView, played: int, better: int, strategy: HoldemStrategy) -> Explanation:
    seen, made = assess(view, strategy), ranking.describe(ranking.strength(view.held | int(view.public["board"])))
    cards = " ".join(map(str, view.hand)) + f", for {made}," * bool(view.street)
    facts, bolder = [], better > played
    if Move.FOLD in (played, better):
        if (seen.win_chance - seen.pot_odds) * (1 if bolder else -1) >= 0.01:
            facts.append(f"{cards} was about {seen.win_chance:.0%} to win, and a call needed {seen.pot_odds:.0%}")
    elif (seen.win_chance > 1 / len(view.live)) == bolder:
        facts.append(f"{cards} was about {seen.win_chance:.0%} to win")
    if Move.RAISE in (played, better) and (seen.fold_chance > _OFTEN) == bolder:
        facts.append(f"a {name(view, Move.RAISE)} would take the pot at once {seen.fold_chance:.0%} of the time")
    calls = "calls when it should fold" if better == Move.FOLD else "calls when it should raise"
    return Explanation(_FAULTS.get(name(view, played), calls), "; ".join(facts))


def prospects(view: HoldemView, played: int, better: int, big_blinds: Floats) -> str:
    """What playing on brings, where the other move is a fold and so brings nothing."""
    if Move.FOLD not in (played, better):
        return ""
    mean = big_blinds[:, int(played == Move.FOLD)].mean()
    return f"with the betting to come, staying in {'wins' if mean > 0 else 'loses'} {abs(mean):.1f} big blinds"
