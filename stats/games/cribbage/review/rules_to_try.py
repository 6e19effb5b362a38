"""Rules of thumb for cribbage's leaks."""

from stats.review.coach import RuleToTry, replacing

_DISCARDS = ("breaks up its best hand", "starves the crib", "feeds the crib", "keeps cards that peg badly")
_PLAYS = ("passes up points", "takes points that cost more", "leaves easy replies", "pegs its cards in the wrong order")
_KEEP = "keep the four cards that score most on average over the starters"
_FIRMLY = 100  # a clone's other weights, which are log odds, then only break ties

RULES_TO_TRY = (
    RuleToTry(_KEEP, _DISCARDS, replacing(discard={"expected_hand": _FIRMLY})),
    RuleToTry(
        f"{_KEEP}, adding the points of the two laid away, and 1 if they touch; as non-dealer, take those off",
        _DISCARDS,
        replacing(discard=dict.fromkeys(("expected_hand", "laid_points", "laid_touching"), _FIRMLY)),
    ),
    RuleToTry("peg the card that scores most, or the highest", _PLAYS, replacing(pegging={"points": 1, "rank": 0.1})),
    RuleToTry(
        "peg the card that scores most; or else lead below five, and never make the count 5 or 21 or set up a run",
        _PLAYS,
        replacing(pegging={"points": 1, "rank": 0.1, "lead_low": 0.3, "leaves_ten": -0.8, "opens_run": -0.3}),
    ),
)
