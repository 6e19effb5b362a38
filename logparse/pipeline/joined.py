"""Files in which logs of different formats, or with different headers, were joined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import polars as pl

from logparse.files.blocks import Block, blocks_of
from logparse.files.log_text import LogText, lines_of
from logparse.formats.detection import TOP
from logparse.formats.registry import Formats
from logparse.pipeline.sources import Source


@dataclass
class _Layout:
    """All the lines of a file that have one format and one header, in a file of their own at their own numbers."""

    format: str
    data: Path
    head: str
    next_line: int = 1

    def add(self, lines: Sequence[str], first_line: int) -> None:
        with self.data.open("a", encoding="utf-8", newline="") as file:
            file.write("\n" * (first_line - self.next_line) + "".join(f"{line}\n" for line in lines))
        self.next_line = first_line + len(lines)


def _starts(formats: Formats) -> dict[str, str]:
    """A pattern for the lines that each format's logs can start with."""
    entries = formats.entries.items()
    return {name: "|".join(filter(None, [one.opening, one.header])) for name, one in entries if one.opening}


def may_be_joined(logs: Sequence[LogText], log_format: str, formats: Formats) -> set[int]:
    """The sources in which a log of another format seems to start, or which have a header unlike their first."""
    if not logs:
        return set()
    texts = pl.DataFrame([(log.source, log.text, log.head) for log in logs], ["source", "text", "head"], orient="row")
    others = "|".join(start for name, start in _starts(formats).items() if name != log_format)
    suspect = pl.col("text").str.contains(rf"(?m)^[ \t]*(?:{others})")
    if header := formats.entries[log_format].header and rf"(?m)^[ \t]*{formats.entries[log_format].header}":
        headers = pl.concat_list(pl.col("head").str.extract(header, 0), pl.col("text").str.extract_all(header))
        suspect |= headers.list.n_unique() > 1
    return set(texts.filter(suspect)["source"])


def taken_apart(source: Source, formats: Formats, stem: Path) -> list[Source]:
    """The source once for each format and header that it has, with only the lines that go with those.

    Each is in a scratch file whose name starts with `stem`.
    """
    layouts: dict[tuple[str, str], _Layout] = {}
    key = source.format, ""
    for block in source.blocks:
        lines = block.text().removesuffix("\n").split("\n")
        for first, end, name, header in _stretches(lines, block.first_line, source, formats):
            key = name or key[0], header or (key[1] if name in (None, key[0]) else "")
            if key not in layouts:
                head = "\n".join(lines[first:end])[:TOP]
                layouts[key] = _Layout(key[0], stem.with_name(f"{stem.name}-{len(layouts)}"), head)
            layouts[key].add(lines[first:end], block.first_line + first)
    return [
        replace(source, format=layout.format, head=layout.head, blocks=_blocks(layout, formats))
        for layout in layouts.values()
    ]


def _stretches(
    lines: list[str], first_line: int, source: Source, formats: Formats
) -> Iterator[tuple[int, int, str | None, str]]:
    """Each run of lines that starts like one format's log, with the format that it proves to be, and its header."""
    text = pl.col("text").str.strip_chars_start()
    seems = pl.coalesce(
        pl.when(text.str.contains(f"^(?:{start})")).then(pl.lit(name)) for name, start in _starts(formats).items()
    )
    header = pl.coalesce(text.str.extract(f"^{one.header}", 0) for one in formats.entries.values() if one.header)
    starts = lines_of([LogText(0, source.path, "\n".join(lines), 0)]).select("line", seems=seems, header=header)
    starts = starts.drop_nulls("seems").filter(
        pl.col("seems").ne_missing(pl.col("seems").shift()) | pl.col("header").is_not_null()
    )
    headers = {0: None} | dict(starts.select("line", "header").rows())
    edges = [*headers, len(lines)]
    found = [formats.detect("\n".join(lines[first:end])[:TOP]) for first, end in pairwise(edges)]
    if first_line == 1 and len(found) > 1 and not found[0]:  # a title goes with the log below it
        headers[0] = headers.pop(edges.pop(1))
        del found[0]
    for (first, end), its_format in zip(pairwise(edges), found, strict=True):
        yield first, end, its_format.name if its_format else None, headers[first] or ""


def _blocks(layout: _Layout, formats: Formats) -> list[Block]:
    whole = Block(layout.data, 0, layout.data.stat().st_size, 1, "utf-8")
    return list(blocks_of(whole, formats[layout.format].cuts, layout.data.with_name(f"{layout.data.name}-plain")))
