"""`kibitz sql --grammar` on a generated log, from start to finish, beside a regular expression, parsy and lark.

Each answers one question: by level, how many lines, their latest time, and the sum of their process ids.
"""

import json
import random
import subprocess
import sys
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.common import arguments, best_seconds

_QUERY = "select level, count(*) as n, max(time) as last, sum(pid) as pids from entry group by 1 order by 1"
_GRAMMAR = """
from logparse.grammar import REST, chars_except, integer, record, timestamp, until
ENTRY = record(dict, "{time} {pid} {level} [{thread}{source}{message}", time=timestamp("%F %T,%f"), pid=integer(),
               level=chars_except(" ", "a level"), thread=until("] "), source=until(": "), message=REST)
"""
_LOOP = """
import json, sys
from datetime import datetime
{setup}
totals = {{}}
with open(sys.argv[1], encoding="utf-8") as lines:
    for line in lines:
        time, pid, level, thread, source, message = {read}
        time, total = {time}, totals.get(level)
        totals[level] = (total[0] + 1, max(total[1], time), total[2] + int(pid)) if total else (1, time, int(pid))
print(json.dumps([[level, n, str(last), pids] for level, (n, last, pids) in sorted(totals.items())]))
"""
_ISO = "datetime.fromisoformat(time)"
_REGEX = r"""import re; match = re.compile(r"(\S+ \S+) (\d+) (\S+) \[([^\]]*)\] ([^:]*): (.*)").match"""
_PARSY = r"""
from parsy import regex, seq, string
fields = [(r"\S+ \S+", " "), (r"\d+", " "), (r"\S+", " ["), (r"[^\]]*", "] "), ("[^:]*", ": "), (".*", "\n")]
parse = seq(*(regex(field) << string(after) for field, after in fields)).parse
"""
_LARK = r"""
from lark import Lark
parse = Lark(r'start: /\S+ \S+/ " " /\d+/ " " /[A-Z]+/ " [" /[^\]]+/ "] " /[^:]+/ ": " /.+/ "\n"', parser="lalr").parse
"""
# Each peer's program, and the share of the log that it reads.
_PEERS = {
    "re, with fromisoformat": (_LOOP.format(setup=_REGEX, read="match(line).groups()", time=_ISO), 1),
    "re, with strptime": (
        _LOOP.format(setup=_REGEX, read="match(line).groups()", time='datetime.strptime(time, "%Y-%m-%d %H:%M:%S,%f")'),
        10,
    ),
    "parsy": (_LOOP.format(setup=_PARSY, read="parse(line)", time=_ISO), 10),
    "lark": (_LOOP.format(setup=_LARK, read="map(str, parse(line).children)", time=_ISO), 20),
}
_ROUNDS = 3


def write_log(path: Path, size: int) -> None:
    chance, time = random.Random(1), datetime(2025, 3, 25)
    messages = [f"Received block blk_{chance.getrandbits(62)} of size {chance.randrange(10**8)}" for _ in range(999)]
    with path.open("w", encoding="utf-8") as log:
        while size > 0:
            time += timedelta(milliseconds=chance.randrange(200))
            stamp, level = (
                time.isoformat(" ", "milliseconds").replace(".", ","),
                chance.choice(["INFO", "WARN", "DEBUG"]),
            )
            size -= log.write(
                f"{stamp} {size % 30011} {level} [worker {size % 9}] dfs.DataNode: {chance.choice(messages)}\n"
            )


def main() -> None:
    tiny = arguments(__doc__).tiny
    size = 200_000 if tiny else 200_000_000
    with TemporaryDirectory() as folder:
        (grammar := Path(folder, "entries.py")).write_text(_GRAMMAR)
        logs = {share: Path(folder, f"{share}.log") for _, share in _PEERS.values()}
        for share, log in logs.items():
            write_log(log, size // share)

        def program(*words: str | Path) -> Callable[[], bytes]:
            return lambda: subprocess.run([sys.executable, *words], capture_output=True, check=True).stdout

        ours = program("-m", "kibitz", "sql", _QUERY, logs[1], "--grammar", grammar, "--json")
        peers = {name: (program("-c", code, logs[share]), share) for name, (code, share) in _PEERS.items()}
        if [list(row.values()) for row in json.loads(ours())["rows"]] != json.loads(next(iter(peers.values()))[0]()):
            raise AssertionError("the answers differ")
        rounds = [
            {"kibitz": best_seconds(ours, 1)}
            | {name: best_seconds(run, 1) * share for name, (run, share) in peers.items()}
            for _ in range(1 if tiny else _ROUNDS)
        ]
    print(f"{size / 1e6:.0f} MB: kibitz takes {median(one['kibitz'] for one in rounds):.2f} s")
    for name in peers:
        ratios = sorted(one[name] / one["kibitz"] for one in rounds)
        print(f"  {name}: {median(ratios):.1f} times as long ({ratios[0]:.1f} to {ratios[-1]:.1f})")


if __name__ == "__main__":
    main()
