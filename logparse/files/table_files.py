"""Writing tables as Parquet, JSON Lines or CSV. In CSV, users' text stays text."""

from pathlib import Path

import polars as pl

_FORMULA = r"^(\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])"
# All but the tab and the line feed, and with those that reorder the text around them.
_CONTROLS = {
    chr(code): ascii(chr(code))[1:-1]
    for code in (*range(9), *range(11, 32), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
}


def write_table(rows: pl.LazyFrame, path: Path, suffix: str) -> None:
    """Write rows in the format that a suffix such as `.csv` names, without holding them all."""
    if suffix == ".parquet":
        rows.sink_parquet(path)
    elif suffix == ".jsonl":
        rows.sink_ndjson(path)
    else:
        for_spreadsheets(rows).sink_csv(path)


def for_spreadsheets(rows: pl.LazyFrame) -> pl.LazyFrame:
    """The rows made safe to open or print as CSV.

    Lists become words, with `?` for unknown, and deeper values JSON. Text that a spreadsheet would run as a formula
    gets an apostrophe before it, and the control characters by which text could drive a terminal are spelled out.
    """
    columns = []
    for name, dtype in rows.collect_schema().items():
        column = pl.col(name)
        if dtype.is_nested() and not (isinstance(dtype, pl.List) and not dtype.inner.is_nested()):
            column = as_json(column)
        elif isinstance(dtype, pl.List):
            column = column.list.eval(pl.element().cast(pl.String).fill_null("?")).list.join(" ")
        if isinstance(dtype, pl.String | pl.Categorical) or dtype.is_nested():
            column = _as_text(column.cast(pl.String))
        columns.append(column)
    names = pl.Series(rows.collect_schema().names(), dtype=pl.String)
    headings = pl.select(_as_text(pl.lit(names))).to_series()
    return rows.select(column.alias(heading) for column, heading in zip(columns, headings, strict=True))


def as_json(values: pl.Expr) -> pl.Expr:
    encoded = pl.struct(value=values).struct.json_encode().str.strip_prefix('{"value":').str.strip_suffix("}")
    return pl.when(values.is_not_null()).then(encoded)


def _as_text(text: pl.Expr) -> pl.Expr:
    return text.str.replace(_FORMULA, "'$1").str.replace_many(_CONTROLS)
