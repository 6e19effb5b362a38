"""The arena: two workers beside one, the protocol beside a bare pipe, and a tournament of a hundred."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

import kibitz
from benchmarks.common import arguments, best_seconds
from benchmarks.entrants import BOTS, FAULTS, misbehaving, of_known_strength
from cardtable.games.registry import GAMES
from cardtable.matches import hooks
from cardtable.matches.bot_specs import load_bot
from cardtable.matches.protocol.messages import Start, request
from cardtable.matches.seated_bots import start_bot
from cardtable.rules.game import View

# Answers without looking at what it is sent: all that the pipe and two Python processes can do.
ECHO = 'import os\nwhile os.read(0, 1 << 16): os.write(1, b\'{"move":"AS"}\\n\')'
BLUNDERS = (0.0, 0.35, 1.0)


def scaling(bot: str, games: int, tiny: bool) -> None:
    """Whole commands, so that starting the workers counts against them."""
    command = [sys.executable, "-m", "kibitz", "match", "gin", bot, "baseline", "--json", "--games"]
    games, seconds, outputs = 4 if tiny else games, [], set()
    subprocess.run([*command, "1"], check=True, capture_output=True)  # compiles
    for workers in ("1", "2"):
        start = time.perf_counter()
        ran = subprocess.run([*command, str(games), "--workers", workers], check=True, capture_output=True)
        seconds.append(time.perf_counter() - start)
        outputs.add(ran.stdout)
    print(
        f"{Path(bot).name}, {games:,} games of gin: one worker {seconds[0]:.1f} s, two {seconds[1]:.1f} s, "
        f"{'the same' if len(outputs) == 1 else 'DIFFERENT'} results: {seconds[0] / seconds[1]:.2f} times as fast"
    )


def views_of(game: str, count: int) -> list[View]:
    """Each decision of `heuristic`'s games, in order. None comes twice, so that no cache does better than in play."""
    rules, views, index = GAMES[game].rules(), list[View](), 0
    while len(views) < count:
        table, index = GAMES[game].table(rules, [""] * rules.players, index, index), index + 1
        bots = [load_bot(game, "heuristic").new_bot(index * 10 + seat) for seat in range(rules.players)]
        while not table.over:
            views.append(table.view(table.to_move))
            table.play(bots[table.to_move].choose(views[-1]))
    return views[:count]


def bare_pipe(lines: Sequence[bytes]) -> float:
    """Its peer has a session of its own as a bot does, since Linux schedules by session."""
    with subprocess.Popen(
        [sys.executable, "-c", ECHO], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    ) as peer:
        assert peer.stdin
        assert peer.stdout
        out, back = peer.stdin.fileno(), peer.stdout.fileno()

        def exchange(some: Sequence[bytes]) -> None:
            for line in some:
                os.write(out, line)
                os.read(back, 1 << 16)

        exchange(lines[:1])
        return len(lines) / best_seconds(lambda: exchange(lines), 1)


def protocol(game: str, script: Path, views: Sequence[View]) -> float:
    """From a view to a checked move: encoding, the limits on time and output, and decoding."""
    rules, entrant = GAMES[game].rules(), load_bot(game, f"cmd:{shlex.join([sys.executable, str(script)])}")
    bot = start_bot(entrant, Start(game, rules, 0, [""] * rules.players), 0)
    try:
        return len(views) / best_seconds(lambda: list(map(bot.choose, views)), 1)
    finally:
        hooks.close(bot)


def round_trips(tiny: bool) -> None:
    count, runs = (50, 1) if tiny else (5_000, 9)
    parsing = Path(__file__).parents[1] / "examples" / "bots" / "stateless.py"
    for game in GAMES:
        views, rates = views_of(game, count * runs), []
        for some in (views[run * count :][:count] for run in range(runs)):
            trivial, parsed = protocol(game, BOTS / "trivial.py", some), protocol(game, parsing, some)
            lines = [orjson.dumps(request(game, view)) + b"\n" for view in some]
            rates.append((bare_pipe(lines), trivial, parsed))
        bare, trivial, parsed = map(statistics.median, zip(*rates, strict=True))
        shares = sorted(one[1] / one[0] for one in rates)
        print(
            f"{game}, {statistics.mean(map(len, lines)):.0f} bytes a request: a bare pipe {bare:,.0f} round trips a "
            f"second; a bot that parses each with `json` {parsed:,.0f}; a trivial bot {trivial:,.0f}, which is "
            f"{statistics.median(shares):.2f} ({shares[0]:.2f} to {shares[-1]:.2f}) of the pipe"
        )


def hundred(tiny: bool) -> None:
    """A ladder in which every entrant is a process. Ninety differ only in their chance of a random move."""
    each, bad = (1, list(FAULTS)[-2:]) if tiny else (30, list(FAULTS))
    with TemporaryDirectory() as folder:
        tiers = [of_known_strength(Path(folder), chance, each) for chance in BLUNDERS]
        plan = kibitz.Plan(
            game="gin",
            format="ladder",
            rounds=1 if tiny else 20,
            rules="eaai,target=40,most_turns=30,most_hands=5",
            entrants={name: bot for tier in tiers for name, bot in tier.items()} | misbehaving(bad),
            games=2,
            seed=1,
            limits=kibitz.Limits(move_seconds=1, start_seconds=5, memory_mb=64),
        )
        start = time.perf_counter()
        standings = kibitz.tournament(plan, Path(folder) / "out", workers=2)
    places = {one.rating.player: place for place, one in enumerate(standings.players, 1)}
    print(f"{len(places)} entrants, {standings.games:,} games, {time.perf_counter() - start:.0f} s on two workers")
    for chance, tier in zip(BLUNDERS, tiers, strict=True):
        own = sorted(places[name] for name in tier)
        print(f"  {chance:.0%} random moves: places {own[0]} to {own[-1]}")
    for one in standings.penalties:
        print(f"  {one['player']}: place {places[one['player']]}, {one['games']} forfeits for {one['fault']}")
    pairs = [
        places[better] < places[worse]
        for level, tier in enumerate(tiers)
        for better in tier
        for weaker in tiers[level + 1 :]
        for worse in weaker
    ]
    print(f"Of {len(pairs):,} pairs that differ in strength, {sum(pairs):,} are in the right order")


def main() -> None:
    parts: dict[str, Callable[[bool], None]] = {
        "workers": partial(scaling, "heuristic", 100_000),
        "workers-with-a-file": partial(scaling, str(BOTS / "known.py"), 2000),
        "protocol": round_trips,
        "hundred": hundred,
    }
    chosen = arguments(__doc__, parts=list(parts))
    for name in chosen.only:
        parts[name](chosen.tiny)


if __name__ == "__main__":
    main()
