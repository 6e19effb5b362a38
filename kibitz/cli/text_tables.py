"""Tables that fit the terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

_GAP, _UNLIMITED = 3, 500


def print_table(
    title: str, headings: Sequence[str], rows: Sequence[Sequence[str]], left: int, columns: int | None
) -> None:
    """Print a table within `columns`, if given. Figures that do not fit go on in another table."""
    console, parts = Console(width=columns or _UNLIMITED), [list(range(len(headings)))]
    if columns and left == 1:
        widths = [_width([*heading.split(), *cells]) for heading, *cells in zip(headings, *rows, strict=True)]
        headings = [textwrap.fill(one, max(width, 1)) for one, width in zip(headings, widths, strict=True)]
        parts = [[0, *places] for places in _abreast(widths, columns - min(widths[0], columns // 3))]
    if title:
        console.print(Text(title, style="bold"))
    for places in parts:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for place in places:
            figures = place >= left
            whole = figures and left == 1
            table.add_column(
                Text(headings[place]), justify="right" if figures else "left", overflow="fold", no_wrap=whole
            )
        for row in rows:
            table.add_row(*(Text(row[place]) for place in places))
        console.print(table)
        if places is not parts[-1]:
            console.print()


def _width(cells: Sequence[str]) -> int:
    return max((cell_len(line) for cell in cells for line in cell.splitlines()), default=0)


def _abreast(widths: Sequence[int], room: int) -> Iterator[list[int]]:
    """Group the columns after the first, as many at a time as there is room for."""
    places: list[int] = []
    for place in range(1, len(widths)):
        if places and sum(widths[one] + _GAP for one in (*places, place)) > room:
            yield places
            places = []
        places.append(place)
    yield places
