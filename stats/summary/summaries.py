"""Each player's statistics: tallied batch by batch, then put together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import polars as pl
import polars.selectors as cs

from cardtable.players.parameters import Parameters
from cardtable.players.schema import STRATEGIES
from cardtable.runtime.wording import counted
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate, cluster_sums, estimates
from stats.estimation.sums import KEYS, merged
from stats.ratings.game_results import GameResults
from stats.summary.analysis import ANALYSES, Analysis, Finding
from stats.summary.form import Period, form_of, periods_of, spells_of
from stats.summary.running import progress_of, stretches_of
from stats.summary.selection import Selection, by_kind

FEW_HANDS = 30
_SUMS_AT_ONCE = 200_000
_HEROS_SHARE = 0.05  # of all the hands, so that a few sent by a friend make no second hero
# More hands than this would not show a model's error any better, and judging them is the slowest work.
MOST_HANDS_JUDGED = 50_000


@dataclass(frozen=True)
class KindTally:
    """The sums over a batch's hands of one `kind`."""

    kind: int
    counts: pl.DataFrame
    sums: pl.DataFrame
    record: GameResults
    stretches: pl.DataFrame
    spells: pl.DataFrame | None


@dataclass(frozen=True)
class Tally:
    """The sums over one batch of hands."""

    hands: int
    games: int
    kinds: Sequence[KindTally]


@dataclass(frozen=True)
class Tallier:
    """Takes a batch's tables to its tally. The predictions that it judges come from `parameters`.

    With `form`, the summary has that too.
    """

    parameters: Parameters
    selection: Selection = field(default_factory=Selection)
    form: bool = False

    def __call__(self, game: str, tables: EventTables) -> Tally | None:
        chosen = self.selection.apply(game, tables)
        return None if chosen is None else self.of_chosen(game, chosen)

    def of_chosen(self, game: str, tables: EventTables, among: int = 0) -> Tally:
        """The tally of hands that have passed the selection. They are a batch from `among` such hands."""
        analysis, deals = ANALYSES[game], tables["deals"]
        share = MOST_HANDS_JUDGED / max(among, len(deals))
        kinds = [self._of_kind(game, kind, its, share) for kind, its in by_kind(tables, analysis.kind).items()]
        return Tally(len(deals), deals["game_id"].n_unique(), kinds)

    def _of_kind(self, game: str, kind: int, tables: EventTables, share: float) -> KindTally:
        analysis = ANALYSES[game]
        models = self.parameters[game].models if game in STRATEGIES else None
        counts, observations = analysis.observe(tables, models, share)
        sums = pl.concat(cluster_sums(one, analysis.measures) for one in observations)
        shown = self.selection.shows(pl.col("player")).fill_null(True)
        return KindTally(
            kind,
            counts.cast({"player": pl.String}).filter(shown),
            sums.filter(shown),
            GameResults.of(game, tables),
            stretches_of(observations, coarse=share < 1).filter(shown),
            spells_of(observations, tables["deals"], analysis).filter(shown) if self.form else None,
        )


@dataclass(frozen=True)
class Summary:
    """One game's statistics.

    `counts` has a row a player; money has a column for each unit, as `net.USD`. `estimates` has a row for each
    player, measure, breakdown (`by`, empty for none) and level, with its `n`, `value`, `low` and `high`. A null
    player is everyone together.

    Where the hands are of several kinds, such as cash games and tournaments, a player's figures are for the one kind
    that `kinds` gives, and the breakdown `kind` has each.
    """

    game: str
    hands: int
    games: int
    counts: pl.DataFrame
    estimates: pl.DataFrame
    record: GameResults
    progress: pl.DataFrame
    periods: pl.DataFrame | None
    kinds: Mapping[str | None, int] = field(default_factory=dict)

    @classmethod
    def of(cls, game: str, tallies: Sequence[Tally]) -> "Summary":
        analysis, parts = ANALYSES[game], [part for tally in tallies for part in tally.kinds]
        players = pl.concat((part.counts for part in parts), how="diagonal_relaxed").group_by("player")
        money = cs.decimal()
        counts = players.agg((~money - cs.string()).cast(pl.Int64).sum(), pl.when(money.count() > 0).then(money.sum()))
        kinds = _first_kinds(parts)

        def own(part: KindTally) -> pl.Expr:
            """Whether a row is for a player whose figures are of this kind."""
            names = [player for player, kind in kinds.items() if kind == part.kind]
            return (
                pl.col("player").is_in(pl.Series(names, dtype=pl.String).implode(), nulls_equal=True)
                if kinds
                else pl.lit(True)
            )

        apart = pl.col("by").is_in([name for name, one in analysis.breakdowns.items() if one.parts_kinds])
        sums = [part.sums.filter(own(part) | apart) for part in parts]
        for part in parts if kinds else ():
            sums.append(part.sums.filter(by="").with_columns(by=pl.lit("kind"), level=pl.lit(part.kind, pl.Int32)))
        spells = [part.spells.filter(own(part)) for part in parts if part.spells is not None]
        rated = [part.record if part.kind == kinds.get(None, part.kind) else part.record.unrated() for part in parts]
        return cls(
            game,
            sum(one.hands for one in tallies),
            sum(one.games for one in tallies),
            counts.sort("player"),
            _estimates(pl.concat(sums), analysis),
            GameResults.joined(rated),
            progress_of(part.stretches.filter(own(part)) for part in parts),
            periods_of(spells, analysis) if spells else None,
            kinds,
        )

    def kind_of(self, player: str | None) -> str:
        """The kind of hand that a player's figures are for, or nothing if the logs have only one."""
        return self.analysis.breakdowns["kind"].label(self.kinds[player]) if self.kinds else ""

    @property
    def extent(self) -> str:
        """The number of hands, and of games if those are longer."""
        return counted(self.hands, "hand") + f" in {counted(self.games, 'game')}" * (self.games < self.hands)

    @property
    def remark(self) -> str:
        """What a reader must know of which hands the figures are for."""
        if not self.kinds:
            return ""
        *first, last = map(
            self.analysis.breakdowns["kind"].label, self.estimates.filter(by="kind")["level"].unique().sort()
        )
        return (
            f"{', '.join(first).capitalize()} and {last} are kept apart. Each player's figures are for the first of "
            f"these that they played, and ratings for {self.kind_of(None)}. `stats --by kind` has the others."
        )

    @property
    def subject(self) -> tuple[str | None, str]:
        """Whose figures a finding about play in general should give, and the words that say so."""
        return (self.players[0], f"For {self.players[0]}") if len(self.players) == 1 else (None, "Over all seats")

    @property
    def analysis(self) -> Analysis:
        return ANALYSES[self.game]

    @cached_property
    def hands_of(self) -> dict[str, int]:
        return dict(self.counts.select("player", "hands").rows())

    @cached_property
    def heroes(self) -> list[str]:
        """Those whose own logs these are, in a game that counts the hands logged from each one's seat."""
        if "as_hero" not in self.counts:
            return []
        heroes = self.counts.filter(pl.col("as_hero") >= _HEROS_SHARE * self.hands)
        return heroes.sort("as_hero", descending=True, maintain_order=True)["player"].to_list()

    @cached_property
    def players(self) -> list[str]:
        """The heroes, then best first by the low end of the leading measure, which a short lucky run lacks."""

        @cache
        def floor(player: str) -> float:
            leading = self.get(player, self.analysis.headline[0])
            return -1e9 if leading is None else -1e8 if leading.low is None else leading.low

        hands = self.hands_of
        best = sorted(hands, key=lambda one: (floor(one) > -1e9, hands[one] >= FEW_HANDS, floor(one)), reverse=True)
        return list(dict.fromkeys(self.heroes + sorted(best, key=lambda one: self.kinds.get(one, 0))))

    @property
    def regulars(self) -> list[str]:
        """The players with more than a few hands, if there are two to compare."""
        many = [player for player in self.players if self.hands_of[player] >= FEW_HANDS]
        return many if len(many) > 1 else []

    @cached_property
    def _spans(self) -> dict[str | None, dict[tuple[str, str], tuple[int, int]]]:
        """Where each player's measure starts in `estimates`, by each breakdown, and its number of levels."""
        spans: dict[str | None, dict[tuple[str, str], tuple[int, int]]] = {}
        runs, start = self.estimates.group_by("player", "measure", "by", maintain_order=True).len(), 0
        for player, measure, by, length in runs.iter_rows():
            spans.setdefault(player, {})[measure, by], start = (start, length), start + length
        return spans

    @cached_property
    def _figures(self) -> pl.DataFrame:
        return self.estimates.select("level", "n", "value", "low", "high").rechunk()

    @cached_property
    def money(self) -> dict[str, dict[str, dict[str, str]]]:
        """Each player's exact sums, by what they are and their unit: `money["Ann"]["net"]["USD"]`."""
        found: dict[str, dict[str, dict[str, str]]] = {player: {} for player in self.counts["player"]}
        for column in sorted(self.counts.select(cs.decimal()).columns):
            name, _, unit = column.partition(".")
            for player, amount in self.counts.select("player", self.counts[column]).drop_nulls().rows():
                found[player].setdefault(name, {})[unit] = f"{amount.normalize():f}"
        return found

    @cached_property
    def _progress(self) -> dict[str | None, dict[str, dict[str, list[Any]]]]:
        found: dict[str | None, dict[str, dict[str, list[Any]]]] = {}
        for row in self.progress.to_dicts():
            found.setdefault(row.pop("player"), {})[row["measure"]] = row
            del row["measure"]
        return found

    def running(self, player: str | None, measure: str) -> Mapping[str, list[Any]]:
        """A measure's `total` after so many `hands`, and the `time` then, at some points. Empty if there are none."""
        return self._progress.get(player, {}).get(measure, {})

    def form(self, player: str) -> list[Period]:
        return [] if self.periods is None else form_of(self.periods, player)

    def split(self, player: str | None, measure: str, by: str) -> Mapping[int, Estimate]:
        """A player's measure at each level of a breakdown. A player of None is everyone together."""
        span = self._spans.get(player, {}).get((measure, by))
        return {level: Estimate(*figures) for level, *figures in self._figures.slice(*span).rows()} if span else {}

    def get(self, player: str | None, measure: str) -> Estimate | None:
        """A player's measure, or None if it has no cases. A player of None is everyone together."""
        return self.split(player, measure, "").get(0)

    def across(self, measure: str, least: int = 1) -> dict[str, Estimate]:
        """The players who have at least that many cases of a measure, from its highest value to its lowest."""
        found = {player: one for player in self.players if (one := self.get(player, measure)) and one.n >= least}
        return dict(sorted(found.items(), key=lambda item: -item[1].value))

    def quote(self, measure: str, estimate: Estimate) -> str:
        return self.analysis.measures[measure].quote(estimate)

    def habits(self, player: str) -> str:
        """How a player plays, as rules that can follow its name. Empty if too little is known."""
        return "; ".join(self.analysis.habits(self, player))

    def findings(self) -> list[Finding]:
        """What stands out, the weightiest first. What a few hands say counts for half, beside players with many."""
        minor = set(self.players) - set(self.regulars) if self.regulars else set()
        return sorted(self.analysis.findings(self), key=lambda one: -one.weight / (2 if one.player in minor else 1))

    def as_json(self, gather: Callable[[Iterator[tuple[str, Any]]], Any] = dict) -> dict[str, Any]:
        """The statistics as `stats --json` gives them.

        `gather` is given the players one by one, so that what only prints them need not hold them all.
        """
        counts = {row.pop("player"): row for row in self.counts.drop(cs.decimal()).to_dicts()}
        return {
            "hands": self.hands,
            "games": self.games,
            "players": gather((one, counts[one] | self.money[one] | self._json_of(one)) for one in self.players),
            "everyone": self._json_of(None),
            **self.record.as_json(),
        }

    def _json_of(self, player: str | None) -> dict[str, Any]:
        measures, breakdowns = {}, {}  # type: ignore[var-annotated]
        for (measure, by), span in self._spans.get(player, {}).items():
            rows = self._figures.slice(*span).rows()
            levels = {level: {"n": n, "value": value, "low": low, "high": high} for level, n, value, low, high in rows}
            if by:
                label = self.analysis.breakdowns[by].label
                breakdowns.setdefault(by, {})[measure] = {label(level): one for level, one in levels.items()}
            else:
                measures[measure] = levels[0]
        totals = self._progress.get(player)
        return {"measures": measures, "by": breakdowns} | ({"running": totals} if totals else {})


def _estimates(sums: pl.DataFrame, analysis: Analysis) -> pl.DataFrame:
    """The estimates from all the batches' sums. Thousands of players are taken some at a time, to save memory."""
    if len(sums) < _SUMS_AT_ONCE:
        return estimates(merged([sums]), analysis.measures)
    turn_of = sums["player"].hash() % (len(sums) // _SUMS_AT_ONCE + 1)
    some = (estimates(merged([sums.filter(turn_of == turn)]), analysis.measures) for turn in turn_of.unique())
    return pl.concat(some).sort(KEYS)


def _first_kinds(parts: Sequence[KindTally]) -> dict[str | None, int]:
    """The first kind of hand that each player has, and that anyone has. Empty if all hands are of one kind."""
    kinds: dict[str | None, int] = {}
    if len({part.kind for part in parts}) > 1:
        for part in sorted(parts, key=lambda part: -part.kind):
            kinds |= dict.fromkeys([None, *part.counts["player"]], part.kind)
    return kinds


def summaries(tallies: Mapping[str, Sequence[Tally | None]]) -> dict[str, Summary]:
    kept = {game: [one for one in batches if one] for game, batches in tallies.items()}
    return {game: Summary.of(game, batches) for game, batches in kept.items() if batches}
