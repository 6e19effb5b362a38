"""Times as spreadsheets and locales spell them."""

from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

import kibitz
from logparse.formats.times import read_times
from logparse.pipeline.problems import Diagnostics
from tests.logparse.logs import main_file, put, resaved, rows

WHEN = int(datetime(2025, 3, 25, 20, 15, 7, tzinfo=UTC).timestamp())
MARCH_4, APRIL_3 = WHEN - 21 * 86400, WHEN + 9 * 86400


def read(*files, usual=None):
    """The times of files that are each a list of texts, and the warnings as (file, line, message)."""
    cells = [(source, line, text) for source, file in enumerate(files) for line, text in enumerate(file, 1)]
    frame = pl.DataFrame(cells, {"source": pl.Int32, "line": pl.Int32, "at": pl.String}, orient="row")
    times = read_times(frame, "at", diagnostics := Diagnostics(), usual).to_list()
    return times, [(one.source, one.line, one.cause.message) for one in diagnostics.described]


@pytest.mark.parametrize("usual", [None, "%Y-%m-%dT%H:%M:%S%.fZ", "%Y/%m/%d %H:%M:%S %Z"])
@pytest.mark.parametrize(
    "text",
    [
        "1742933707",
        "1742933707999",
        "1742933707.0",
        "1,742,933,707",
        "45741.843831",
        "45741,843831",
        "2025-03-25 20:15:07",
        "2025-03-25T20:15:07.250Z",
        "2025-03-26T01:45:07+05:30",
        "2025-03-25 16:45:07 -0330",
        "2025-03-25 22:15:07 UTC+2",
        "2025/03/25 20:15:07",
        "2025/03/25 16:15:07 ET",
        "2025/03/25 4:15:07 PM ET",
        "2025/03/25 13:15:07 PDT",
        "2025/03/26 1:45:07 IST",
        "25.03.2025 20:15:07",
        "25.3.2025 20.15.07",
        "25/03/25 20:15:07",
        "25/3/2025 8:15:07 p. m.",
        "3/25/2025 8:15:07\u202fPM",
        "25-Mar-25 20:15:07",
        "March 25, 2025 8:15:07 pm",
        "25. März 2025, 20:15:07",
        "25 de marzo de 2025 20:15:07",
        "2025年3月25日 20:15:07",
    ],
)
def test_every_spelling_gives_the_same_instant(text, usual):
    assert read([text], usual=usual) == ([WHEN], [])


def test_one_date_settles_the_order_of_day_and_month_for_its_own_file():
    day_first, month_first = ["4/3/2025 20:15:07", "25/3/2025 20:15:07"], ["4/3/2025 20:15:07", "3/25/2025 20:15:07"]
    assert read(day_first, month_first) == ([MARCH_4, WHEN, APRIL_3, WHEN], [])


def test_a_year_that_comes_first_is_followed_by_the_month():
    assert read(["2025-03-04 20:15:07", "25/3/2025 20:15:07"]) == ([MARCH_4, WHEN], [])


@pytest.mark.parametrize("others", [[], ["25/3/2025 20:15:07", "3/25/2025 20:15:07"]], ids=["no sign", "both signs"])
def test_an_ambiguous_date_is_not_guessed(others):
    times, [(_, line, message)] = read([*others, "04/03/2025 20:15", "05/03/2025 20:15"])
    assert (times, line) == ([WHEN] * len(others) + [None, None], len(others) + 1)
    assert "'04/03/2025 20:15' is ambiguous" in message
    assert "this hand and 1 more have no time" in message


def test_dots_put_the_day_first_with_a_warning():
    times, [(_, _, message)] = read(["04.03.2025 20:15:07"])
    assert times == [MARCH_4]
    assert "ambiguous" in message


@pytest.mark.parametrize(
    "text", ["", "########", "1.74E+09", "15:07.0", "yesterday", "31/02/2025", "2025-03-25 20:75", "-5", "9" * 500]
)
def test_an_unreadable_time_is_a_warning(text):
    times, [(_, line, message)] = read([str(WHEN), None, text])
    assert (times, line) == ([WHEN, None, None], 3)
    assert f"cannot read {text[:80]!r}" in message


def test_a_rooms_zone_follows_daylight_saving_time():
    texts = ["2025/01/15 12:00:00 CET", "2025/07/15 12:00:00 CET", "2025/03/30 2:30:00 CET"]
    for usual in (None, "%Y/%m/%d %H:%M:%S %Z"):
        times = [datetime.fromtimestamp(time, UTC) for time in read(texts, usual=usual)[0]]
        assert [f"{time:%H:%M}" for time in times] == ["11:00", "10:00", "01:30"]


@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%b %d, %Y %I:%M:%S %p"])
@pytest.mark.parametrize("header", [True, False])
def test_an_oh_hell_log_with_dates_reads_as_with_unix_time(tmp_path, spelling, header):
    name, text = main_file("monash-ohhell", games=2)
    text = text if header else text.partition("\n")[2]
    start = int(text.splitlines()[1].partition(",")[0])

    def saved(folder, spell):
        def change(row):
            hours = row[0].isdigit() and timedelta(hours=int(row[0]) - start)
            return row if hours is False else [spell(datetime.fromtimestamp(WHEN, UTC) + hours), *row[1:]]

        return kibitz.read(put(tmp_path / folder, {name: resaved(text, change)}))

    dated, clean = saved("a", lambda time: f"{time:{spelling}}"), saved("b", lambda time: int(time.timestamp()))
    assert not dated.problems
    assert rows(dated) == rows(clean)
    assert dated.tables["ohhell"]["deals"]["time"].min() == WHEN


def test_oh_hell_hands_with_unreadable_times_keep_their_game(tmp_path):
    name, text = main_file("monash-ohhell")
    reading = kibitz.read(put(tmp_path, {name: resaved(text, lambda row: [row[0].replace("1", "#"), *row[1:]])}))
    deals = reading.tables["ohhell"]["deals"]
    assert (len(deals), deals["game_id"].n_unique(), deals["time"].count()) == (text.count("\n") - 1, 1, 0)
    assert [(problem.line, problem.severity) for problem in reading.problems] == [(2, "warning")]
