"""A tournament's public pages, as one HTML file: the standings, a crosstable, and each entrant's page with replays."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import polars as pl

from cardtable.matches.engine import ENGINES
from cardtable.runtime.scratch import scratch_folder
from kibitz.arena import knockout
from kibitz.arena.database import Database
from kibitz.arena.logs import with_own_reasons
from kibitz.arena.standings import Standings, contests_in
from logparse.pipeline.corpus import scan
from reports import replayer
from reports.pages.templating import TEMPLATES
from reports.replayer.builder import SCENE_BUILDERS
from reports.replayer.replays import Replays
from stats.ratings.rating import HEADINGS
from stats.summary.highlights import Highlights
from stats.summary.meetings import AHEAD, head_to_head

_MOST_CROSSED = 40  # entrants in the crosstable
_FIXTURES_SEARCHED = 3  # of each entrant, for hands to replay


def render(database: Database, standings: Standings) -> str:
    """The site's HTML. It has no reason for a forfeit, as one may quote the entrant's code."""
    names, faults = [one.name for one in standings.players], defaultdict(list)
    for one in standings.penalties:
        faults[one["player"]].append(f"{one['games']:,} {one['fault']}")
    contests = contests_in(database.plan(), results := database.results())
    anchors, replays = {name: f"entrant-{place}" for place, name in enumerate(names, 1)}, Replays(True, {})
    return TEMPLATES.get_template("tournament.html").render(
        standings=standings,
        block=ENGINES[standings.game].block,
        headings=HEADINGS,
        faults=faults,
        anchors=anchors,
        crossed=names[:_MOST_CROSSED],
        meetings=head_to_head(contests, names),
        ahead=AHEAD,
        bracket=standings.bracket and knockout.picture(standings.bracket),
        tie_break=knockout.TIE_BREAK,
        hands=_hands_to_replay(database, set(results["fixture"]), standings.game, anchors, replays),
        replays=replays,
        replayer=replayer,
    )


def _hands_to_replay(
    database: Database, begun: Collection[int], game: str, anchors: Mapping[str, str], replays: Replays
) -> dict[str, list[dict[str, object]]]:
    """Each entrant's best and worst hand of its last few fixtures, with a `link` while there is room for one."""
    own = defaultdict(list)
    for fixture in (one for one in database.fixtures() if one.number in begun):
        for name in fixture.players:
            own[name].append(fixture)
    if not begun or game not in SCENE_BUILDERS:
        return {}
    with scratch_folder() as folder:
        for fixture in {one for its in own.values() for one in its[-_FIXTURES_SEARCHED:]}:
            (folder / fixture.log_name).write_text(with_own_reasons(database.log(fixture), None), encoding="utf-8")
        with scan([folder]) as corpus:
            highlights = Highlights.joined(corpus.replay(Highlights.of)[0][game])
    found = {}
    for name, anchor in anchors.items():
        rows = pl.concat(ranked[:1] for ranked in highlights.best_and_worst(name))
        hands = highlights.hands(rows["hand_id"])
        found[name] = [
            row | {"link": replays.link_to_hand(hands.get(row["hand_id"]), row["seat"], anchor)}
            for row in rows.to_dicts()
        ]
    return found
