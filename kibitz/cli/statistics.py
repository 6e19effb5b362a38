"""Players' statistics as text, and as CSV."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.runtime.errors import unknown
from cardtable.runtime.wording import counted
from kibitz.cli.hand_lists import show_takings
from kibitz.cli.ratings import show_penalties, show_record
from kibitz.cli.terminal import echo, echo_wrapped, show_table
from kibitz.jobs.querying import as_csv
from stats.estimation.estimates import Estimate, Measure
from stats.summary.analysis import ANALYSES
from stats.summary.listing import GROUPINGS, Takings
from stats.summary.summaries import Summary

_FINDINGS_SHOWN, _PLAYERS_SHOWN, _OPPONENTS_SHOWN = 3, 50, 9


def check_breakdowns(names: Sequence[str], games: Sequence[str]) -> None:
    for name in names:
        known = dict.fromkeys(one for game in games or ANALYSES for one in (*ANALYSES[game].breakdowns, *GROUPINGS))
        if name not in known:
            raise unknown("breakdown", name, known)


def asks_for_money(by: Sequence[str]) -> bool:
    return any(name in GROUPINGS for name in by)


def money_as_json(
    summaries: Mapping[str, Summary], money: Mapping[str, Takings], by: Sequence[str]
) -> dict[str, object]:
    sums = {
        game: {name: takings.by(name, summaries[game].players).to_dicts() for name in GROUPINGS if name in by}
        for game, takings in money.items()
    }
    return {"money": sums} if sums else {}


def show_statistics(summaries: Mapping[str, Summary], by: Sequence[str], money: Mapping[str, Takings]) -> None:
    for summary in summaries.values():
        shown = _shown(summary)
        if by:
            echo(_title(summary))
            players, takings = summary.heroes if _among_strangers(summary) else shown, money.get(summary.game)
            _show_breakdowns(summary, players, [one for one in by if one in summary.analysis.breakdowns or not takings])
            for name in GROUPINGS:
                if takings and name in by:
                    show_takings(takings, name, players)
        elif len(shown) == 1:
            _show_player(summary, shown[0])
        else:
            _show_players(summary, shown)
        if summary.remark:
            echo_wrapped(summary.remark)
        echo()
    echo("Intervals are 95%, and n is the number of cases.")


def _title(summary: Summary) -> str:
    return f"{GAMES[summary.game].title}: {summary.extent}"


def _shown(summary: Summary) -> list[str]:
    """The heroes and those with the most hands, in the leaderboard's order."""
    busiest = sorted(summary.players, key=lambda player: (player not in summary.heroes, -summary.hands_of[player]))
    chosen = set(busiest[: len(summary.heroes) + _OPPONENTS_SHOWN if summary.heroes else _PLAYERS_SHOWN])
    return [player for player in summary.players if player in chosen]


def _among_strangers(summary: Summary) -> bool:
    """Whether these are somebody's own logs, with many who only passed through. Ratings say little of those."""
    return 0 < len(summary.heroes) < len(summary.players) - _OPPONENTS_SHOWN


def _show_players(summary: Summary, shown: Sequence[str]) -> None:
    measures = {name: summary.analysis.measures[name] for name in summary.analysis.headline}
    sums = sorted({name for player in shown for name in summary.money[player]})
    rows = (
        [
            f"{player}\n{summary.kind_of(player)}".strip("\n"),
            f"{summary.hands_of[player]:,}",
            *(_cell(one, summary.get(player, name)) for name, one in measures.items()),
            *("\n".join(_amounts(summary.money[player].get(name, {}))) for name in sums),
        ]
        for player in shown
    )
    titles = [*(one.title for one in measures.values()), *map(str.capitalize, sums)]
    show_table(["Player", "Hands", *titles], rows, _title(summary))
    if hidden := len(summary.players) - len(shown):
        echo(f"... and {counted(hidden, 'more player')}, whom --csv and --json list.")
    _show_findings(summary)
    if not _among_strangers(summary):
        show_record(summary.record)
    echo_wrapped(f"--player NAME has all of one player's figures, and --by splits them by {_breakdowns(summary)}.")


def _show_player(summary: Summary, player: str) -> None:
    rows = (
        [one.title, one.show(own.value), one.interval(own), f"{own.n:,}", one.show(everyone.value)]
        for name, one in summary.analysis.measures.items()
        if (own := summary.get(player, name)) and (everyone := summary.get(None, name))
    )
    show_table(
        ["", player, "Interval", "n", "Everyone"],
        rows,
        ", ".join(filter(None, [_title(summary), summary.kind_of(player)])),
    )
    for name, by_unit in summary.money[player].items():
        echo(f"{name.capitalize()}: {', '.join(_amounts(by_unit))}")
    if habits := summary.habits(player):
        echo_wrapped(f"  - {player} {habits}.")
    _show_findings(summary)
    show_penalties(summary.record.penalties.filter(player=player).to_dicts())


def _show_breakdowns(summary: Summary, players: Sequence[str], by: Sequence[str]) -> None:
    measures = summary.analysis.measures
    for name in by:
        splits = {one: {key: its for key in measures if (its := summary.split(one, key, name))} for one in players}
        if not any(splits.values()):
            echo(f"Nothing here is split by {name}: try {_breakdowns(summary)}.")
        for player, split in ((player, split) for player, split in splits.items() if split):
            breakdown = summary.analysis.breakdowns[name]
            rows = (
                [breakdown.label(level), *(_cell(measures[key], its.get(level)) for key, its in split.items())]
                for level in sorted({level for its in split.values() for level in its})
            )
            echo()
            show_table([breakdown.title, *(measures[key].title for key in split)], rows, player)


def _breakdowns(summary: Summary) -> str:
    present = set(summary.estimates["by"].unique())
    return ", ".join(name for name in summary.analysis.breakdowns if name in present)


def _show_findings(summary: Summary) -> None:
    for finding in summary.findings()[:_FINDINGS_SHOWN]:
        echo_wrapped(f"  - {finding.sentence}")


def _cell(measure: Measure, estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    return f"{measure.show(estimate.value)}\n{measure.interval(estimate)}\nn={estimate.n:,}"


def _amounts(by_unit: Mapping[str, str]) -> list[str]:
    return [f"{Decimal(amount):+,f} {unit.replace('_', ' ')}" for unit, amount in by_unit.items()]


def show_csv(summaries: Mapping[str, Summary], by: Sequence[str], money: Mapping[str, Takings]) -> None:
    """Print a row for each player with their counts or, with breakdowns, for each player and level."""
    sheets = [sheet for summary in summaries.values() for sheet in _sheets(summary, by)]
    sheets += [
        takings.by(name, summaries[game].players).select(pl.lit(game).alias("game"), pl.all(), by=pl.lit(name))
        for game, takings in money.items()
        for name in GROUPINGS
        if name in by and name not in summaries[game].analysis.breakdowns
    ]
    print(as_csv(pl.concat(sheets, how="diagonal_relaxed")) if sheets else "game,player,by,level\n", end="")


def _sheets(summary: Summary, by: Sequence[str]) -> Iterator[pl.DataFrame]:
    players = pl.DataFrame({"player": summary.players}, {"player": pl.String})
    players = players.select(pl.lit(summary.game).alias("game"), "player")
    if not by:
        counts = players.join(summary.counts, on="player", maintain_order="left")
        yield counts.join(_wide(summary, "").drop("level"), on="player", how="left", maintain_order="left")
    for name in (name for name in by if name in summary.analysis.breakdowns):
        rows = players.with_columns(by=pl.lit(name)).join(
            _wide(summary, name), on="player", maintain_order="left_right"
        )
        labels = {level: summary.analysis.breakdowns[name].label(level) for level in rows["level"].unique()}
        yield rows.with_columns(pl.col("level").replace_strict(labels, return_dtype=pl.String))


def _wide(summary: Summary, by: str) -> pl.DataFrame:
    """The estimates with four columns for each measure, named as in `vpip.value`."""
    found = summary.estimates.filter(by=by).drop_nulls("player")
    present = set(found["measure"].unique())
    columns = (
        pl.col(part).filter(pl.col("measure") == name).first().alias(f"{name}.{part}")
        for name in summary.analysis.measures
        if name in present
        for part in ("value", "low", "high", "n")
    )
    return found.group_by("player", "level").agg(columns).sort("level")
