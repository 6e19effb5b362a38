"""Files as people have them."""

import bz2
import csv
import gzip
import io
import lzma
import os
import re
import tarfile
import textwrap
import unicodedata
import zipfile
from pathlib import Path

import pytest

import kibitz
from logparse.files import blocks, unpacking
from logparse.pipeline import sources
from tests.logparse.logs import KINDS, PLAYERS, figures, generated, main_file, put, quick_first, resaved, rows

SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bare cr": lambda text: text.replace("\n", "\r"),
    "blank lines and spaces": lambda text: text.replace("\n", "  \n\n"),
    "a cp1252 title": lambda text: f"Résultats du café\n\n{text}".encode("cp1252"),
    "colours": lambda text: text.replace("\n", "\x1b[0m\n"),
    "no last line end": str.rstrip,
    "indented": lambda text: textwrap.indent(text, "  "),
    "utf-32": lambda text: text.encode("utf-32"),
    "colours in utf-16": lambda text: text.replace("\n", "\x1b[0m\n").encode("utf-16"),
    "zeros after a crash": lambda text: text.encode() + bytes(4096),
}


SPREADSHEETS = {
    "semicolons": lambda text: resaved(text, delimiter=";"),
    "tabs": lambda text: resaved(text, delimiter="\t"),
    "all quoted": lambda text: resaved(text, quoting=csv.QUOTE_ALL),
    "padded": lambda text: resaved(text, lambda row: [f" {cell} " for cell in row]),
    "lower case": str.lower,
    "points": lambda text: resaved(text, lambda row: [cell + ".0" * cell.isdigit() for cell in row]),
    "empty cells and rows": lambda text: resaved(text, lambda row: [*row, ""]) + ",,,,,,\n",
}
WITH_HEADER = {
    "totals": lambda text: text + "Total,,57,230,,,\n",
    "reordered": lambda text: resaved(text, reversed),
    "extra column": lambda text: resaved(text, lambda row: ['a "note", here', *row]),
    "no header": lambda text: text.partition("\n")[2],
    "headers from cat": lambda text: text + text.partition("\n")[0] + "\n" + text.partition("\n")[0].upper(),
    "milliseconds": lambda text: resaved(text, lambda row: [row[0] + "000" * row[0].isdigit(), *row[1:]]),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", quick_first(KINDS))
def test_however_it_was_saved_a_log_reads_the_same(tmp_path, kind):
    ways = SAVINGS | (SPREADSHEETS if "monash" in kind else {}) | (WITH_HEADER if kind == "monash-ohhell" else {})
    right = rows(kibitz.read(put(tmp_path, generated(kind))))
    for way, save in ways.items():
        reading = kibitz.read(put(tmp_path, {name: save(text) for name, text in generated(kind).items()}))
        assert (rows(reading), reading.problems) == (right, []), way


TYPINGS = {
    "lower case": str.lower,
    "capitals": lambda text: re.sub(r'".+"|\w+', lambda word: word[0] if '"' in word[0] else word[0].upper(), text),
    "tabs for spaces": lambda text: text.replace(" ", "\t"),
    "lined up": lambda text: text.replace(" ", " \t  "),
}
SEPARATORS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs for commas": lambda text: text.replace(",", "\t"),
    "a tab after each comma": lambda text: text.replace(",", ",\t"),
    "a sheet": lambda text: resaved(text, lambda row: [*row, *[""] * (12 - len(row))], delimiter=";"),
    "a quoted sheet": lambda text: resaved(text, quoting=csv.QUOTE_ALL),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", quick_first(["melbourne-cribbage", *(one for one in KINDS if "m" not in one[:1])], 3))
def test_however_it_was_typed_a_log_reads_the_same(tmp_path, kind):
    right = rows(kibitz.read(put(tmp_path, generated(kind))))
    for way, retype in (TYPINGS | (SEPARATORS if kind == "melbourne-cribbage" else {})).items():
        reading = kibitz.read(put(tmp_path, {name: retype(text) for name, text in generated(kind).items()}))
        assert (rows(reading), reading.problems) == (right, []), way


@pytest.mark.slow
def test_a_pair_is_found_whatever_the_case_of_its_extensions(tmp_path):
    right = rows(kibitz.read(put(tmp_path / "lower" / "ann", generated("monash-gin"))))
    folder = tmp_path / "mixed" / "ann"
    put(folder, {name.replace("score.csv", "score.CSV"): text for name, text in generated("monash-gin").items()})
    for path in (folder, *folder.iterdir()):
        assert rows(kibitz.read(path)) == right


def test_a_pair_that_was_downloaded_twice_is_still_a_pair(tmp_path):
    right = rows(kibitz.read(put(tmp_path, generated("monash-gin"))))
    put(tmp_path, {name.replace(".csv", " (1).csv"): text for name, text in generated("monash-gin").items()})
    reading = kibitz.read(tmp_path)
    assert (rows(reading), reading.problems, reading.ledger.totals()["files_duplicate"]) == (right, [], 2)


@pytest.mark.parametrize("name", ["Zoë", "José Ñ", "Müller\u2019s €", "À", "þór"])
def test_an_accented_name_is_one_name_in_every_encoding(tmp_path, name):
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
    text = main_file("kibitz-gin")[1].replace("ladder", name)
    files = {encoding: text.replace("baseline", encoding).encode(encoding) for encoding in encodings}
    reading = kibitz.read(put(tmp_path, files | {"decomposed": unicodedata.normalize("NFD", text)}))
    assert set(reading.tables["gin"]["seats"]["player"]) == {name, "baseline", *encodings}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_is_read(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 1 << 19)
    text = main_file("kibitz-gin")[1]
    whole = text + "# more\n" * (sources.HEAD_SIZE // 6) + text.replace("ladder", "Zoë")
    reading = kibitz.read(put(tmp_path, {"long.kibitz": whole.encode(encoding)}))
    assert set(reading.tables["gin"]["seats"]["player"]) == {"Zoë", "ladder", "baseline"}


def test_a_file_cut_off_within_a_character_keeps_its_accents(tmp_path):
    text = main_file("kibitz-gin")[1].replace("ladder", "Zoë") + "# é"
    reading = kibitz.read(put(tmp_path, {"cut.kibitz": text.encode()[:-1]}))
    assert set(reading.tables["gin"]["seats"]["player"]) == {"Zoë", "baseline"}


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return out.getvalue()


def each_packed(suffix, compress):
    return lambda files: {name + suffix: compress(text.encode()) for name, text in files.items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    "pack",
    [
        each_packed(".gz", gzip.compress),
        each_packed(".bz2", bz2.compress),
        each_packed(".xz", lzma.compress),
        lambda files: {"all.zip": zipped(files | {"__MACOSX/._a": "x"})},
        lambda files: {"all.tar.gz": tarred(files)},
        lambda files: {"outer.zip": zipped({"inner.tgz": tarred(files)})},
    ],
)
def test_packed_logs_read_as_plain_ones(tmp_path, pack):
    files = {f"club/{name}": text for kind in ("monash-gin", "eaai-gin") for name, text in generated(kind).items()}
    packed = kibitz.read(put(tmp_path / "packed", pack(files)))
    assert rows(packed) == rows(kibitz.read(put(tmp_path / "plain", files)))
    assert not packed.problems


def test_a_damaged_archive_is_read_as_far_as_it_goes(tmp_path):
    name, text = main_file("eaai-gin", games=2)
    packed = gzip.compress(text.encode())
    reading = kibitz.read(put(tmp_path, {f"{name}.gz": packed[: len(packed) // 2], "b.zip": zipped({"x": text})[:99]}))
    assert 0 < len(reading.tables["gin"]["deals"]) < text.count("starts")
    assert sum("damaged" in one.message or "cannot be unpacked" in one.message for one in reading.problems) == 2


def test_a_locked_member_costs_only_itself(tmp_path):
    name, text = main_file("eaai-gin")
    archive = bytearray(zipped({"a.log": "secret", name: text}))
    archive[archive.index(b"PK\1\2") + 8] |= 1  # the first member's flag for encryption
    reading = kibitz.read(put(tmp_path, {"all.zip": bytes(archive)}))
    assert [one.status for one in reading.files] == ["broken", "read"]
    assert "password" in reading.problems[0].message


def test_limits_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "ALWAYS_ALLOWED", 1000)
    monkeypatch.setattr(unpacking, "MOST_MEMBERS", 2)
    name, text = main_file("monash-ohhell")
    nested = text.encode()
    for _ in range(unpacking.DEEPEST_NESTING + 1):
        nested = gzip.compress(nested)
    files = {"a.gz": nested, "b.gz": gzip.compress(b"a" * 10**6), "c.zip": zipped(dict.fromkeys("xyz", ""))}
    reading = kibitz.read(put(tmp_path, files | {name: text + "7" * (blocks.LONGEST_LINE + 1)}))
    assert [one.message.removesuffix(", which is the limit") for one in reading.problems] == [
        "it is packed in more than 4 layers",
        "it unpacks to more than 200 times its size",
        "it holds more than 2 files",
        "this line is longer than 100,000 characters",
    ]
    assert len(reading.tables["ohhell"]["deals"]) == 19


def test_every_file_in_a_folder_is_accounted_for(tmp_path):
    name, text = main_file("eaai-gin")
    others = {"README.md": text, "logo.png": b"\x89PNG\r\n\x1a\n" + bytes(range(32)), "empty": "", "notes.txt": "hi"}
    put(tmp_path, {name: text, "z-copy.log": text, "book.xlsx": zipped({"[Content_Types].xml": ""})} | others)
    for link, target in {"loop": tmp_path, "nowhere": "gone", "self": "self"}.items():
        (tmp_path / link).symlink_to(target)
    reading = kibitz.read(tmp_path)
    assert {Path(one.file).name: one.status for one in reading.files} == {
        name: "read",
        "z-copy.log": "duplicate",
        **dict.fromkeys([*others, "book.xlsx", "nowhere", "self"], "skipped"),
    }
    assert all(one.reason for one in reading.files if one.status != "read")


def test_an_unreadable_file_is_an_error_and_the_rest_are_read(tmp_path, monkeypatch):
    put(tmp_path, generated("eaai-gin") | {"locked.log": "x"})
    really_open = os.open

    def refusing(path, *arguments, **options):  # permissions would not stop root
        if Path(path).name == "locked.log":
            raise PermissionError(13, "Permission denied")
        return really_open(path, *arguments, **options)

    monkeypatch.setattr(os, "open", refusing)
    reading = kibitz.read(tmp_path)
    assert [one.message for one in reading.problems] == ["the file cannot be read: Permission denied"]
    assert "gin" in reading.tables


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_a_pipe_in_a_folder_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert [one.reason for one in kibitz.read(tmp_path).files] == ["not a plain file"]


def test_standard_input_may_be_packed(cli):
    ran = cli("stats", "-", "--json", stdin=gzip.compress(main_file("monash-ohhell")[1].encode()))
    assert ran.json["games"]["ohhell"]["players"]["stdin"]["hands"] == 19


@pytest.mark.parametrize(
    ("kind", "save", "size"),
    quick_first(
        [
            ("monash-ohhell", SAVINGS["utf-16"], 5000),
            ("monash-ohhell", lambda text: resaved(text, reversed, quoting=csv.QUOTE_ALL), 5000),
            ("eaai-gin", SAVINGS["bare cr"], 25_000),
            ("kibitz-gin", str, 8000),
            ("kibitz-ohhell", str, 8000),
        ]
    ),
)
def test_blocks_change_neither_figures_nor_line_numbers(tmp_path, monkeypatch, kind, save, size):
    name, text = main_file(kind, games=6)
    lines = text.splitlines()
    at = next(at for at in range(len(lines) - 9, 0, -1) if lines[at][-2:-1].isalnum() and len(lines[at]) > 12)
    lines[at] = lines[at][:-2] + "~" + lines[at][-1]
    put(tmp_path, {name: save("\n".join(lines))})
    whole = kibitz.read(tmp_path)
    monkeypatch.setattr(blocks, "BLOCK_SIZE", size)
    cut = kibitz.read(tmp_path)
    assert (tmp_path / name).stat().st_size > 2 * size
    assert (cut.problems, cut.files) == (whole.problems, whole.files)
    assert [one.line for one in cut.problems] == [at + 1]
    assert rows(cut, without=("hand_id", "game_id")) == rows(whole, without=("hand_id", "game_id"))
    (tables,) = cut.tables.values()
    assert tables["deals"]["game_id"].n_unique() == 6


def test_views_in_different_batches_still_merge(tmp_path, monkeypatch):
    kibitz.match("ohhell", PLAYERS["ohhell"], games=4, logs=tmp_path, log_format="monash-ohhell")
    whole = kibitz.read(tmp_path)
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 5000)
    cut = kibitz.read(tmp_path)
    assert figures(cut) == figures(whole)
    assert (len(cut.tables["ohhell"]["bids"]), cut.ledger.totals()["hands_duplicate"]) == (4 * 76, 3 * 76)
    assert cut.tables["ohhell"]["deals"]["hand_id"].n_unique() == 76
