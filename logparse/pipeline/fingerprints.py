"""Hashes of what logs say about their hands, whatever their encoding, layout or line numbers."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import polars as pl
import polars.selectors as cs

from logparse.formats.interface import GAME_LOGS, PLACE
from logparse.pipeline.parts import Part

_POSITION = cs.matches(r"^(source|hand|game|line|line_source|\w+_lines?)$")
_LABELS = cs.matches(r"^(player(_\d)?|rules|time)$")
_NO_HANDS = pl.DataFrame(schema={"source": pl.Int32, "hand": pl.Int32, "identity": pl.UInt64})


@dataclass(frozen=True)
class Fingerprints:
    """Hashes of the hands in `parts`. Those of the `anonymous` sources leave out names, rule sets and times.

    A hand is given by its `source`, and by `hand`, the line that it starts on.
    """

    parts: Sequence[Part]
    anonymous: Collection[int]

    def hands(self, sources: Collection[int]) -> pl.DataFrame:
        """The hands of those sources in order, each with its `identity` if the log gives it one."""
        found = [
            part.frame("hands").filter(pl.col("source").is_in(wanted)).select(*PLACE, identity=_identity(part))
            for part, wanted in self._holding(sources)
        ]
        return pl.concat([_NO_HANDS, *pl.collect_all(found)]).sort(PLACE)

    def first_hands(self, sources: Collection[int]) -> pl.DataFrame:
        """The first hand of each source, as `hands` gives it."""
        first = pl.col("hand") == pl.col("hand").min().over("source")
        found = [
            part.frame("hands").filter(first, pl.col("source").is_in(wanted)).select(*PLACE, identity=_identity(part))
            for part, wanted in self._holding(sources)
        ]
        return pl.concat([_NO_HANDS, *pl.collect_all(found)]).filter(first).sort(PLACE)

    def of(self, hands: pl.DataFrame) -> pl.DataFrame:
        """The hands, each with a `fingerprint`."""
        in_order = pl.struct("fact", pl.int_range(pl.len()).alias("place")).hash().sum()
        found = [facts.group_by(PLACE).agg(fingerprint=in_order) for facts in self._facts(hands)]
        none = _NO_HANDS.rename({"identity": "fingerprint"})
        return hands.join(pl.concat([none, *found]), on=PLACE, maintain_order="left")

    def facts(self, source: int, hand: int) -> Counter[int]:
        """A hash for each row that the transcript has of one hand: its deal, each move and so on."""
        hands = pl.DataFrame({"source": [source], "hand": [hand]}, dict.fromkeys(PLACE, pl.Int32))
        return Counter(fact for facts in self._facts(hands) for fact in facts["fact"])

    def _holding(self, sources: Collection[int]) -> Iterator[tuple[Part, list[int]]]:
        sources = set(sources)
        return ((part, list(its)) for part in self.parts if (its := sources.intersection(part.sources.values())))

    def _facts(self, hands: pl.DataFrame) -> Iterator[pl.DataFrame]:
        places = hands.select(PLACE).lazy()
        for part, sources in self._holding(hands["source"].unique()):
            if part.frame("hands").join(places, on=PLACE, how="semi").head(1).collect().is_empty():
                continue
            named = ~pl.col("source").is_in([source for source in sources if source in self.anonymous])
            frames = (
                part.frame(name)
                .join(places, on=PLACE, how="semi", maintain_order="left")
                .with_columns(cs.categorical().cast(pl.String))
                .with_columns(pl.when(named).then(_LABELS).name.keep())
                .select(*PLACE, fact=pl.struct((~_POSITION).hash()).hash())
                for name in part.files
                if name != "unread"
            )
            yield pl.concat(frames).collect()


def _identity(part: Part) -> pl.Expr:
    identity = GAME_LOGS[part.game].identity
    return pl.lit(None, pl.UInt64) if identity is None else identity
