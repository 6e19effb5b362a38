"""One Oh Hell log read and replayed on one core: by our own format, and by a plugin of each kind."""

import os

os.environ["POLARS_MAX_THREADS"] = "1"  # read when polars is imported

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import kibitz
from benchmarks import big_logs
from benchmarks.common import arguments
from benchmarks.holdem_reading import speed

_ROUNDS = 3
_GRAMMAR = """
import polars as pl
from logparse.grammar import Records, integer, one_of, record
from logparse.plugins import OhHellHand, Suit, cards_spelled, column_format, hand_format

CARD = cards_spelled("{suit}{rank}", ranks="A 2 3 4 5 6 7 8 9 10 J Q K".split())
ROWS = Records(record(dict, '{time},{pos},{bid},{score},{_first},{trump},"{tricks}"',
                      **dict.fromkeys(["time", "pos", "bid", "score", "_first"], integer(most_digits=12)),
                      trump=one_of({str(suit): suit for suit in Suit}), tricks=CARD.sep_by(",", 4, 4).sep_by(";", 1)))
"""
_BY_COLUMNS = """
def own(column):
    return pl.concat_list(pl.when(pos=seat).then(column) for seat in range(4))

FORMAT = column_format("mine", "", OhHellHand, ROWS, lambda rows: rows.select(
    "time", "trump", "tricks", game="time", rules=pl.lit("monash"), players=list("NESW"), bids=own("bid"),
    points=own("score")))
"""
_BY_HANDS = """
def own(row, column):
    return [row[column] if seat == row["pos"] else None for seat in range(4)]

FORMAT = hand_format("mine", "", OhHellHand, ROWS, lambda row: OhHellHand(
    time=row["time"], trump=row["trump"], tricks=row["tricks"], game=row["time"], rules="monash", players=list("NESW"),
    bids=own(row, "bid"), points=own(row, "score")))
"""
# Each plugin's code, and the share of the games that it reads.
_PLUGINS = {"our own format": ("", 1), "column_format": (_BY_COLUMNS, 1), "hand_format": (_BY_HANDS, 20)}
_HANDS_A_GAME = 19


def hands_read(log: Path, plugins: list[Path]) -> int:
    reading = kibitz.read(log, plugins=plugins)
    return reading.hands("ohhell") * (reading.files[0].format == ("mine" if plugins else "monash-ohhell"))


def main() -> None:
    games, readers = 20 if arguments(__doc__).tiny else 4000, {}
    with TemporaryDirectory() as folder:
        for name, (code, share) in _PLUGINS.items():
            big_logs.write_games(log := Path(folder, f"{share}.csv"), range(games // share))
            (plugin := Path(folder, f"{name}.py")).write_text(_GRAMMAR + code)
            readers[name] = partial(hands_read, log, [plugin] if code else []), games // share * _HANDS_A_GAME
        # In turns, so that a slow spell of the machine falls on all alike.
        rounds = [{name: speed(*reader) for name, reader in readers.items()} for _ in range(_ROUNDS)]
    best = {name: max(one[name] for one in rounds) for name in readers}
    for name, hands in best.items():
        print(f"{name}: {hands:,.0f} hands/s, {hands / best['our own format']:.2f} of our own format's speed")


if __name__ == "__main__":
    main()
