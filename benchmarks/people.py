"""How well the bundled models predict people, before and after fitting; and our Oh Hell bids beside another robot's."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import kibitz
from benchmarks.common import arguments
from benchmarks.holdem_reading import cases, speed
from benchmarks.rooms import hands_a_second
from cardtable.games.ohhell import GAME, kernels
from cardtable.games.ohhell.players.search import own_move
from cardtable.games.ohhell.table import new_state
from cardtable.rules.cards import Card, bits_of
from stats.estimation.estimates import Estimate, estimate
from stats.summary.analysis import ANALYSES
from stats.summary.selection import only
from stats.tuning.fitting import fit_models
from stats.tuning.method import TUNING_METHODS


def held_out(game: str, logs: list[Path]) -> None:
    """Fit the bundled models on every second game, and score them on the others."""
    tables, method = ANALYSES[game].in_full(kibitz.read(*logs).tables[game]), TUNING_METHODS[game]
    halves = (tables["deals"].filter(pl.col("game_id").rank("dense") % 2 == half) for half in (0, 1))
    seen, unseen = (only(tables, deals["hand_id"]) for deals in halves)
    bundled = kibitz.Parameters.load()[game].models
    *_, (_, fitted, _) = fit_models(method, seen, bundled, None)
    before, after = method.evaluate(unseen, bundled), method.evaluate(unseen, fitted)
    print(f"{game}: fitted on {len(seen['deals']):,} hands, scored on {len(unseen['deals']):,}")
    for name, measure in method.scores.items():
        if (old := before[name]) and (new := after[name]):
            print(f"  {name}: bundled {measure.quote(old)}, fitted {measure.quote(new)}")


def bids(files: list[Path]) -> dict[str, list[bool]]:
    """For each person's seat with no card twice, whether each bidder's bid is the number of tricks that the seat took.

    The seat was played to make its own bid, which favours that bid and any that agrees with it.
    """
    policy, right = kibitz.Parameters.load()["ohhell"].policy.record(), dict[str, list[bool]]()
    for game in (json.loads(file.read_text()) for file in files):
        players, decks = game["players"], game["options"]["D"]
        for number, hand in enumerate(one for one in game["rounds"] if one["isOver"]):
            public = new_state(replace(GAME.rules("squared"), players=len(players)))["public"]
            turned = card_of(game["trumps"][number])
            kernels.begin(public, hand["handSize"], turned // 13, turned, (hand["dealer"] + 1) % len(players))
            for seat in np.roll(np.arange(len(players)), -public["first"]):
                player, public["mover"] = players[seat], seat
                cards = set(map(card_of, player["hands"][number]))
                if player["human"] and len(cards) == hand["handSize"]:
                    ours = own_move(public, bits_of(cards), policy)
                    for who, bid in {
                        "the person": player["bids"][number],
                        "its robot": player["aiBids"][number],
                        "heuristic": ours,
                    }.items():
                        right.setdefault(f"{decks} deck(s), {who}", []).append(bid == player["takens"][number])
                public["bids"][seat] = player["bids"][number]
    return right


def card_of(card: dict[str, int]) -> int:
    return int(Card.named("23456789TJQKA"[card["num"] - 2] + "CDSH"[card["suit"]]))


def share(hits: list[bool]) -> Estimate:
    return estimate(np.array(hits, float), np.arange(len(hits)))


def main() -> None:
    chosen = arguments(__doc__, logs=True)
    warnings.simplefilter("ignore")  # pokerkit's, as PokerStars' hands are chosen
    more = chosen.logs / "more"
    # The server's short files are its author's tests, with wild bids.
    whole = [
        file
        for file in sorted(more.glob("ohhell-server/*"))
        if file.read_text().count("RESULTS") >= 20 and file.read_text().partition("\n")[0].count("/") > 1
    ]
    held_out("ohhell", whole)
    if not chosen.tiny:
        held_out("holdem", [more / "irc"])
    for who, hits in sorted(bids(sorted(more.glob("ohhell-web/*"))).items()):
        found = share(hits)
        print(
            f"{who}: {found.value:.1%} ({found.low:.1%} to {found.high:.1%}) of {len(hits)} bids are the tricks taken"
        )
    stars = next(cases(chosen.logs / "holdem"))
    hands = kibitz.read(more / "irc").hands("holdem")
    month = max(speed(lambda: kibitz.read(more / "irc").hands("holdem"), hands) for _ in range(3))
    same_size = hands_a_second(stars._replace(size=hands), chosen.tiny)
    print(f"IRC, {hands:,} hands: {month:,.0f}/s, {month / same_size:.2f} of PokerStars' speed on as many")


if __name__ == "__main__":
    main()
