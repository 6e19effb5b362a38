"""A tournament's results as files to hand out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from cardtable.runtime.errors import UsageError
from cardtable.runtime.ownership import OutputFolder
from kibitz.arena import site
from kibitz.arena.database import Database
from kibitz.arena.logs import with_own_reasons, without_folders
from kibitz.arena.standings import Standings
from kibitz.arena.work_units import Fixture
from logparse.files.table_files import for_spreadsheets
from logparse.pipeline.names import file_stem

_RESULTS = "results.csv"
_MOST_TRACEBACKS = 10
_LONGEST_FOLDER = 60  # characters, which at four bytes each fit any file system


def publish(database: Database, standings: Standings, output: Path) -> None:
    """Write the standings as a spreadsheet and a site, and a folder for each entrant. None of it tells the seed."""
    if output.resolve() == database.path.parent.resolve():
        raise UsageError(f"{output} has the tournament's secret seed: publish to another folder")
    rows = [{"place": place} | one.as_json() for place, one in standings.placed]
    published = OutputFolder(output)
    published.write_text(output / "standings.csv", _csv(pl.DataFrame(rows, infer_schema_length=None)))
    published.write_text(output / "standings.html", site.render(database, standings))
    _hand_out(database, standings.left_out, output / "entrants", published)
    published.remove_the_rest()  # what an earlier publication had of games that are now void


def _csv(rows: pl.DataFrame) -> str:
    """The rows as CSV with a UTF-8 BOM, which Excel needs."""
    return "\ufeff" + for_spreadsheets(rows.lazy()).collect().write_csv()


def _hand_out(database: Database, left_out: Mapping[str, str], output: Path, published: OutputFolder) -> None:
    results, fixtures = database.results(), database.fixtures()
    homes = _folders(output, list({**database.entrants(), **left_out}))
    for name, home in homes.items():
        if name in left_out:
            published.write_text(home / "left-out.txt", without_folders(left_out[name]) + "\n")
            continue
        published.write_text(home / _RESULTS, _csv(_own_results(results, fixtures, name)))
        crashes = [f"In fixture {fixture}:\n{text}" for text, fixture in database.tracebacks(name).items()]
        if crashes:
            published.write_text(home / "traceback.txt", without_folders("\n".join(crashes[:_MOST_TRACEBACKS])))
    begun = set(results["fixture"])
    for fixture in (one for one in fixtures if one.number in begun):
        log = database.log(fixture)
        for name in (name for name in fixture.players if name in homes):
            published.write_text(homes[name] / fixture.log_name, with_own_reasons(log, name))


def _folders(output: Path, names: Sequence[str]) -> dict[str, Path]:
    """A folder for each entrant, distinct even on file systems that take `Ann` and `ann` for one."""
    stems = {name: file_stem(name)[:_LONGEST_FOLDER] for name in names}
    uses = Counter(stem.casefold() for stem in stems.values())
    return {
        name: output / (f"{stem} %{place}" if uses[stem.casefold()] > 1 else stem)
        for place, (name, stem) in enumerate(stems.items(), 1)
    }


def _own_results(results: pl.DataFrame, fixtures: Sequence[Fixture], name: str) -> pl.DataFrame:
    meetings = pl.DataFrame(
        [
            (one.number, one.round, one.log_name, "; ".join(other for other in one.players if other != name))
            for one in fixtures
            if name in one.players
        ],
        {"fixture": pl.Int64, "round": pl.Int64, "log": pl.String, "opponents": pl.String},
        orient="row",
    )
    own = results.filter(player=name).drop("player")
    reasons = pl.Series([reason and without_folders(reason) for reason in own["reason"]], dtype=pl.String)
    return meetings.join(own.with_columns(reason=reasons), "fixture").sort("fixture", "game")
