"""Reviews, comparisons and audits as text."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict

from cardtable.games.registry import GAMES
from cardtable.runtime.wording import counted
from kibitz.cli.hand_lists import show_position
from kibitz.cli.ratings import show_penalties
from kibitz.cli.terminal import echo, echo_wrapped, show_table
from logparse.pipeline.ledger import Ledger
from stats.review.grading import Mistake
from stats.review.results import Audit, PlayerReview, Review
from stats.summary.summaries import Summary

_LEAKS_SHOWN, _MISTAKES_SHOWN, _LUCK_ROWS_SHOWN = 5, 20, 12


def as_json(reviews: Mapping[str, Review]) -> dict[str, object]:
    mistakes = sorted((one for review in reviews.values() for one in review.mistakes), key=lambda one: -one.cost)
    return {"mistakes": list(map(asdict, mistakes)), "games": {game: one.as_json() for game, one in reviews.items()}}


def show_reviews(reviews: Mapping[str, Review], for_some: bool) -> None:
    """Print the reviews. If they are `for_some` named players, the general advice is only summed up."""
    for game, review in reviews.items():
        echo_wrapped(GAMES[game].title)
        if not review.players:
            echo_wrapped(f"  Nobody could be graded: that takes {review.scope}.\n")
        for coaching in review.players.values():
            echo_wrapped(f"\n{coaching.player}: {review.cost_of(coaching)}.")
            echo_wrapped(f"  {coaching.basis} {review.left_out(coaching)}".rstrip())
            _show_leaks(review, coaching)
        for remark in review.remarks:
            echo_wrapped(f"\n{remark}")
        _show_mistakes(review, "The costliest, measured again on fresh samples")
        if review.audit:
            _show_luck(review, review.audit)
            echo_wrapped(
                f"\nFairness: {review.audit.verdict}" + "".join(f"\n  - {flag}." for flag in review.audit.flags)
            )
        if review.rules.playable and review.rules.remark:
            echo_wrapped(f"\nEach decision is graded under its own hand's rules. {review.rules.remark}")
        if review.advice:
            (_sum_up_advice if for_some else _show_advice)(review)
        echo()
    if proofs := [review.proof for review in reviews.values() if review.players]:
        echo_wrapped(f"To test a change to a bot: {proofs[0]}")


def _show_advice(review: Review) -> None:
    echo(f"\nAdvice, put to the test under the rules {review.rules.text}")
    for ruling in review.advice:
        echo_wrapped(
            f"  - {ruling.verdict.capitalize()}: {ruling.claim.saying}\n    {ruling}, by {ruling.claim.source}."
        )


def _sum_up_advice(review: Review) -> None:
    verdicts = Counter(ruling.verdict for ruling in review.advice)
    tally = f"{verdicts['holds']} held, {verdicts['fails']} failed and {verdicts['too little data']} stayed open"
    echo_wrapped(
        f"\nOf {counted(len(review.advice), 'piece')} of common advice, put to the test under the rules "
        f"{review.rules.text}, {tally}. The report and --json have each one."
    )


def show_comparisons(reviews: Mapping[str, Review]) -> None:
    for game, review in reviews.items():
        if not review.players:
            echo_wrapped(
                f"{GAMES[game].title}: no hand has all that its players saw, so no bot can be asked about it.\n"
            )
            continue
        first = next(iter(review.players.values()))
        disagreements = f"{1 - first.agreement.value:.1%} of {counted(first.decisions, 'decision')}"
        echo_wrapped(f"{GAMES[game].title}: the two disagree at {disagreements}.")
        if first.enough:
            echo_wrapped(f"To make {first.rival}'s moves in place of {first.player}'s gains {review.rate(first.cost)}.")
        else:
            echo_wrapped("That is too little to say whose moves gain.")
        for coaching in (one for one in review.players.values() if one.leaks):
            echo_wrapped(f"\nBeside {coaching.rival}, {coaching.player}")
            _show_leaks(review, coaching)
        _show_mistakes(review, "The disagreements that are worth most, each under the bot that loses by it")
        echo()


def show_audits(audits: Mapping[str, Audit], summaries: Mapping[str, Summary], ledger: Ledger) -> None:
    for game, audit in audits.items():
        echo_wrapped(f"{GAMES[game].title}: {audit.verdict}" + "".join(f"\n  - {flag}." for flag in audit.flags))
        show_penalties(summaries[game].record.penalties.to_dicts())
        echo()
    if broken := ledger.totals()["hands_broken"]:
        echo_wrapped(
            f"{counted(broken, 'hand')} had an illegal move or a damaged line: see the problems above, or --json."
        )
    if any(audit.flags for audit in audits.values()):
        echo_wrapped("A flag is a reason to read the bot's code, and no proof.")


def _show_leaks(review: Review, coaching: PlayerReview) -> None:
    for leak in coaching.leaks[:_LEAKS_SHOWN]:
        echo_wrapped(f"  - {leak.name}: {review.rate(leak.cost)}, {leak.times:,} times in {leak.chances:,}")
        if leak.remedy:
            echo_wrapped(f"    {review.remedy_for(leak)}")
    if not coaching.leaks:
        echo_wrapped("  No leak is clear of the noise. More hands, or a larger --budget, may show one.")
    if coaching.exploits:
        echo_wrapped("  Its play was sound here, but against these opponents alone it")
    for exploit in coaching.exploits[:_LEAKS_SHOWN]:
        echo_wrapped(f"  - {exploit.name}: {review.rate(exploit.cost)}")


def _show_mistakes(review: Review, title: str) -> None:
    if mistakes := review.mistakes:
        echo_wrapped(f"\n{title}")
    for mistake in mistakes[: max(_MISTAKES_SHOWN, *(len(one.mistakes) for one in review.players.values()), 0)]:
        place = f"{mistake.file}:{mistake.line}: " * bool(mistake.file)
        echo_wrapped(f"\n  {place}{mistake.player}")
        show_position(review.players[mistake.player].replay_of(mistake).hand, mistake.seat, mistake.step)
        echo_wrapped(f"    Played: {mistake.played}. Better: {mistake.better}, by {_cost(mistake)}: {mistake.reason}.")
        width = max(len(one.move) for one in mistake.alternatives)
        for rank, one in enumerate(mistake.alternatives, 1):
            played = "  <- played" * (one.move == mistake.played)
            echo(f"      {rank}. {one.move:{width}}  {one.gain:+z6.2f}{played}")


def _cost(mistake: Mistake) -> str:
    return f"{mistake.cost:.1f} \N{PLUS-MINUS SIGN} {mistake.high - mistake.cost:.1f} {mistake.unit}"


def _show_luck(review: Review, audit: Audit) -> None:
    if luck_and_skill := audit.luck_and_skill[:_LUCK_ROWS_SHOWN]:
        echo()
        rows = (
            [one.player, *(review.rate(part, "") for part in (one.result, one.luck, one.skill))]
            for one in luck_and_skill
        )
        show_table(["Player", "Result", "Luck", "Skill"], rows, f"Luck and skill, in {review.unit.rate}")
