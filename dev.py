"""Set up a virtual environment in .venv if need be, and run one task in it. Needs nothing but Python 3.11 or later.

python dev.py demo         the main job on sample_logs/, into out/
python dev.py test         the quick tests, on all cores
python dev.py test --all   the slow ones too, among them a check of the wheel
python dev.py test ARGS    pytest with ARGS
python dev.py lint         ruff, mypy and import-linter
python dev.py samples      write sample_logs/ again
python dev.py bundle GAME  tune that game's bundled parameter file again
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
AXE = ENVIRONMENT / "node_modules/axe-core/axe.min.js"  # checks pages for accessibility
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
BROWSER_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

SAMPLES = {
    "ohhell-monash": "ohhell heuristic baseline baseline random --games 12 --seed 101 --log-format monash-ohhell",
    "ohhell-kibitz": "ohhell heuristic baseline baseline random --games 12 --seed 102",
    "gin-eaai": "gin heuristic baseline --games 8 --seed 103 --log-format eaai-gin",
    "gin-monash": "gin ladder groups --games 2 --seed 104 --log-format monash-gin",
    "gin-kibitz": "gin heuristic ladder --games 12 --seed 105",
    "cribbage-melbourne": "cribbage heuristic random --games 30 --seed 106 --log-format melbourne-cribbage",
    "cribbage-console": "cribbage baseline heuristic --games 2 --seed 107 --log-format cribbage-console",
    "cribbage-kibitz": "cribbage heuristic baseline --games 12 --seed 108",
    "holdem-pokerstars": "holdem heuristic baseline random raiser --games 48 --seed 109 --log-format pokerstars",
    "holdem-phh": "holdem heuristic baseline random --games 12 --seed 110 --log-format phh",
    "holdem-acpc": "holdem heuristic baseline --games 400 --seed 111 --log-format acpc",
    "holdem-pokernow": "holdem heuristic baseline random --games 12 --seed 112 --log-format pokernow",
    "holdem-poki": "holdem heuristic baseline --rules one-three --games 12 --seed 113 --log-format poki",
    "holdem-kibitz": "holdem heuristic clone:passive clone:bluffer --games 210 --seed 114",
}

# No real log goes in. The second round searches in smaller steps, as any tuning from a tuned file does.
ALIASES = " ".join(f"--alias baseline#{seat}=baseline" for seat in range(5))
FIRST_ROUND = f"tune logs {ALIASES} --start untuned --budget 50 --seed 205 -o first-round.toml"
SECOND_ROUND = f"tune logs {ALIASES} --start first-round.toml --budget 120 --seed 206 -o strategy.toml"
# Cribbage has no league, as its players' choices hardly depend on the opponent.
CRIBBAGE = [
    "match cribbage baseline baseline --games 300 --seed 211 --logs logs",
    FIRST_ROUND,
    "match cribbage heuristic@first-round.toml baseline --games 700 --seed 212 --logs logs",
    f"{SECOND_ROUND} --alias heuristic@first-round.toml=heuristic",
]


def run(program: str, *arguments: str, folder: Path = ROOT) -> None:
    if status := subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder):
        sys.exit(status)


def set_up(extras: str = "") -> None:
    """Install the project, unless this same pyproject.toml has been installed already."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}.txt"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing kibitz and its libraries in {ENVIRONMENT}. This happens once.", flush=True)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, clear=True)
    run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}")
    stamp.write_text(wanted)


def browser_program() -> str | None:
    """None leaves it to Playwright's own."""
    return os.environ.get("KIBITZ_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)


def demo() -> None:
    set_up()
    run("kibitz", "run", "sample_logs", "-o", "out")


def test(*arguments: str) -> None:
    set_up("[dev]")
    if not browser_program():
        # If this fails too, the browser tests say that they were skipped.
        subprocess.call([str(PROGRAMS / "python"), "-m", "playwright", "install", "chromium"])
    if not AXE.exists() and (npm := shutil.which("npm")):
        subprocess.call([npm, "install", "--silent", "--no-save", "--prefix", str(ENVIRONMENT), "axe-core@4"])
    if arguments in ((), ("--all",)):
        chosen = () if arguments else ("-m", "not slow")
        arguments = ("--numprocesses", "logical", "--maxprocesses", "4", "--dist", "loadfile", *chosen)
    run("python", "-m", "pytest", *arguments)


def lint() -> None:
    set_up("[dev]")
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    run("mypy")
    run("lint-imports")


def samples() -> None:
    set_up()
    for name, match in SAMPLES.items():
        shutil.rmtree(ROOT / "sample_logs" / name, ignore_errors=True)
        run("kibitz", "match", *match.split(), "--logs", f"sample_logs/{name}")


def bundle(game: str) -> None:
    set_up()
    if game != "cribbage":
        run("python", "-m", "league", game)
        return
    with tempfile.TemporaryDirectory() as folder:
        for command in CRIBBAGE:
            run("kibitz", *command.split(), folder=Path(folder))
        text = Path(folder, "strategy.toml").read_text("utf-8").partition("\n")[2]  # without its checksum
    (ROOT / "cardtable/games/cribbage/players/bundled.toml").write_text(text, "utf-8")


def main(task: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("kibitz needs Python 3.11 or later.")
    tasks = {"demo": demo, "lint": lint, "samples": samples}
    if task == "test":
        test(*arguments)
    elif task == "bundle" and len(arguments) == 1 and arguments[0] in ("ohhell", "gin", "cribbage", "holdem"):
        bundle(*arguments)
    elif task in tasks and not arguments:
        tasks[task]()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
