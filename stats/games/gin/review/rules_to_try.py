"""Rules of thumb for gin's leaks."""

from stats.review.coach import RuleToTry, replacing

_DRAWS = ("wrongly takes upcards", "wrongly leaves upcards")
_KNOCKS = ("knocks too soon", "plays on when it should knock")
_DISCARDS = (
    *("breaks up its melds", "holds on to high cards", "feeds the opponent"),
    *("breaks up promising combinations", "throws the wrong loose card"),
)
_LEAST = "throw the card that leaves the least deadwood"
_OUTS = _LEAST + ", after taking off {} for each likely draw that would meld"

RULES_TO_TRY = (
    RuleToTry("take the upcard just when it makes a meld", _DRAWS, replacing(draw={"base": -1, "melds": 2})),
    RuleToTry(
        "take the upcard just when it would stay in the best melds",
        _DRAWS,
        replacing(draw={"base": -1, "stays_melded": 2}),
    ),
    RuleToTry("knock as soon as that is allowed", _KNOCKS[1:], replacing(knock={"base": 1})),
    RuleToTry("knock with 5 deadwood or less", _KNOCKS, replacing(knock={"base": 5.5, "deadwood": -1})),
    RuleToTry("never knock: wait for gin or an undercut", _KNOCKS[:1], replacing(knock={"base": -1})),
    *(
        RuleToTry(
            f"knock in the first {turns} turns, and after that wait for gin",
            _KNOCKS,
            replacing(knock={"base": (2 * turns + 0.5) / (2 * turns + 12.5), "late": -1}),
        )
        for turns in (4, 7)
    ),
    RuleToTry(_LEAST, _DISCARDS, replacing(holding={"deadwood": -1}, danger={})),
    *(RuleToTry(_OUTS.format(outs), _DISCARDS, replacing(holding={"deadwood": -1, "outs": outs})) for outs in (2, 4)),
    RuleToTry(
        f"{_OUTS.format(3)}, and adding 1 for each 5% of risk that the opponent takes it",
        _DISCARDS,
        replacing(holding={"deadwood": -1, "outs": 3}, danger={"pickup": -20}),
    ),
)
