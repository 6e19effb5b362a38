"""The manual's examples run, the commands that it mentions exist, and its links lead somewhere.

A page's examples run from top to bottom in a folder that holds `sample_logs/` and `examples/`. A fence that starts with
a comment that is a file's name is written to that file.
"""

import ast
import doctest
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests import manual
from tests.commands import COMMANDS
from tests.promises.promised import EVENTS, PYTHON
from tests.support import ROOT, SAMPLES, oracle

NOT_RUN = {
    r"python dev\.py ": "It makes an environment. `.ci/run` uses it, and tests/test_wheel.py runs the main job",
    r"pip install ": "It needs a registry. See tests/test_wheel.py",
    r"python -m benchmarks\.": "A benchmark takes minutes. tests/test_benchmarks.py tries them small",
    r"dask (scheduler|worker) ": "It takes a fixed port. test_cluster.py starts a cluster on free ones",
    r".*cmd:(ruby|bwrap|docker) ": "A user's own bot or sandbox. test_programs.py runs other commands",
}
FLAGS_OF_OTHER_PROGRAMS = {"--all", "--nthreads", "--only", "--ro-bind", "--symlink"}
QUICK_PAGES = {"formats.md", "grammars.md", "reading.md", "statistics.md"}

RUN, SHOWN = {"sh", "console", "python", "pycon"}, {"text", "toml", "json"}
PROGRAM = re.compile(r"(.*cmd:\w+|kibitz|python3?|pipx?|uvx?|dask|docker|git|node|pytest|ruff|mypy|curl) [-.\w\"']")
FILE_NAME = re.compile(r"(?:#|//) ([\w/-]+\.\w+)\n")
EXAMPLES = sorted((ROOT / "examples").rglob("*.py"))
# These use the interfaces for games, poker rooms and transcripts, which are not promised yet.
PROVISIONAL = ("hearts", "adding-a-game.md", "full_tilt.py", "gin_lines.py")

each_page = pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)


def is_excused(command):
    return any(re.match(pattern, command) for pattern in NOT_RUN)


def command_in(words):
    """The name of the command that the words start with, if any."""
    return next((name for name in (" ".join(words[:2]), *words[:1]) if name in COMMANDS), None)


def flags_of(name):
    return {"--help", *(flag for one in COMMANDS[name].params for flag in one.opts)}


class Reader:
    """Does as a page says, in the current folder."""

    def __init__(self, cli):
        self.cli, self.names = cli, {"__name__": "__main__"}

    def follow(self, fence):
        if named := FILE_NAME.match(fence.text):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(fence.text, encoding="utf-8")
        elif fence.language in RUN:
            getattr(self, fence.language)(fence.text)

    def sh(self, script):
        for command in manual.commands(script):
            if not is_excused(command):
                self.run(command)

    def console(self, session):
        for command, output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", session):
            assert self.run(command) == output

    def python(self, code):
        if "pyspiel" in code:
            oracle("pyspiel")
        whole = [path for path in EXAMPLES if all(part in path.read_text("utf-8") for part in code.split("\n\n"))]
        if whole:
            self.names |= runpy.run_path(whole[0])
        elif "def choose(" in code and "kibitz." not in code:
            Path("shown.py").write_text(code, encoding="utf-8")
            self.run("kibitz bot check shown.py")
        else:
            exec(code, self.names)

    def pycon(self, session):
        test = doctest.DocTestParser().get_doctest(session, self.names, "the page", None, 0)
        assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
        self.names = test.globs

    def run(self, command):
        """Gives what it printed."""
        assert not re.search(r"://|--cluster|kibitz join", command), f"it names a host that we did not start: {command}"
        program, *words = shlex.split(command)
        if program != "kibitz" or re.search(r"[|<>*$;&]", re.sub(r"'[^']*'|\"[^\"]*\"", "", command)):
            assert not re.search(r"kibitz (serve|advise)", command), f"a server needs a line of its own: {command}"
            return self.in_a_shell(command)
        name = command_in(words)
        if name in ("serve", "advise"):
            return self.serve(words)
        alone = ["--workers", "1"] if name and "--workers" in flags_of(name) - set(words) else []
        ran = self.cli(*words, *alone, stdin="quit\n")
        assert ran.status == 0, f"{command}\n{ran.out}{ran.err}"
        return ran.out

    def in_a_shell(self, command):
        python = shlex.quote(sys.executable)
        script = f'set -eo pipefail; python() {{ {python} "$@"; }}; kibitz() {{ python -m kibitz "$@"; }}\n{command}'
        ran = subprocess.run(["bash", "-c", script], capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert ran.returncode == 0, f"{command}\n{ran.stderr}"
        return ran.stdout

    def serve(self, words):
        """On a free port of this machine and with no browser, until its page has been fetched."""
        words = [*(word for word in words if word != "--open"), "--host", "127.0.0.1", "--port", "0"]
        with subprocess.Popen([sys.executable, "-m", "kibitz", *words], stdout=subprocess.PIPE, text=True) as server:
            try:
                port = re.search(r"http://[^/]+:(\d+)", announced := server.stdout.readline())
                assert port, words
                with closing(HTTPConnection("127.0.0.1", int(port[1]), timeout=120)) as connection:
                    connection.request("GET", "/")
                    assert connection.getresponse().status == 200
            finally:
                server.kill()
        return announced


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=() if page.name in QUICK_PAGES else pytest.mark.slow)
        for page in manual.PAGES
        if any(fence.language in RUN for fence in manual.fences(page))
    ],
)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "sample_logs")
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setattr("platformdirs.user_data_path", lambda _: tmp_path / "data")
    reader = Reader(cli)
    for fence in manual.fences(page):
        reader.follow(fence)


def mentions(page):
    """What stands as code on a page and is not run."""
    shown = [fence.text for fence in manual.fences(page) if fence.language not in RUN]
    return manual.inline_code(page) + [line.strip().removeprefix("$ ") for text in shown for line in text.splitlines()]


@each_page
def test_no_command_escapes(page):
    assert {fence.language for fence in manual.fences(page)} <= RUN | SHOWN
    indented = re.findall(r"(?m)^ {4,}(?:\$ )?(\S.*)", manual.prose(page))
    assert [line for line in indented if PROGRAM.match(line)] == [], "put these in a fence"
    others = [one for one in mentions(page) if PROGRAM.match(one) and not one.startswith("kibitz ")]
    assert [one for one in others if not is_excused(one)] == [], "put these in an `sh` fence, or in NOT_RUN"
    scripts = "".join(fence.text for fence in manual.fences(page) if fence.language == "sh")
    written = [named[1] for fence in manual.fences(page) if (named := FILE_NAME.match(fence.text))]
    assert [name for name in written if name not in scripts] == [], "no command uses these files"


def test_each_excuse_is_needed():
    scripts = [fence.text for page in manual.PAGES for fence in manual.fences(page) if fence.language == "sh"]
    shown = [*(one for page in manual.PAGES for one in mentions(page)), *manual.commands("".join(scripts))]
    assert [pattern for pattern in NOT_RUN if not any(re.match(pattern, one) for one in shown)] == []
    benchmarks = {name for one in shown for name in re.findall(r"python -m benchmarks\.(\w+)", one)}
    assert benchmarks <= {path.stem for path in (ROOT / "benchmarks").glob("*.py")}


@each_page
def test_the_commands_and_flags_that_are_mentioned_exist(page):
    every_flag = {"--version", *(flag for name in COMMANDS for flag in flags_of(name))}
    wrong = []
    for mention in mentions(page):
        mention = re.sub(r".*python -m (?=kibitz )", "", mention)
        words = mention.removeprefix("kibitz ").split()
        flags = set(re.findall(r"(?<![^\s\[])--?[a-z][-a-z]*", re.sub(r"'[^']*'|\"[^\"]*\"", "", mention)))
        if name := command_in(words):
            wrong += [mention] if flags - flags_of(name) else []
        elif mention.startswith("--") and words[0] not in FLAGS_OF_OTHER_PROGRAMS:
            wrong += [mention] if flags - every_flag else []
        elif re.match(r"kibitz [a-z]", mention) and words not in (["bot"], ["ladder"]):
            wrong.append(mention)
    assert wrong == []


def test_the_reference_has_every_command():
    shown = {command_in(mention.split()) for mention in manual.inline_code(ROOT / "docs" / "commands.md")}
    assert shown >= set(COMMANDS)


def test_the_reference_has_the_signature_of_every_function():
    shown = set(manual.inline_code(ROOT / "docs" / "reference.md"))
    signatures = {name for names in PYTHON.values() for name in names if "(" in name}
    assert {name for name in signatures - shown if not re.match(r"\w+(Hand|Move)\(", name)} == set()


def is_promised(path):
    return set(path.relative_to(ROOT).parts).isdisjoint(PROVISIONAL)


def test_examples_import_only_what_is_promised():
    starters = (ROOT / "kibitz" / "games").glob("*/starter.py")
    sources = [path.read_text(encoding="utf-8") for path in [*EXAMPLES, *starters] if is_promised(path)]
    for fence in (fence for page in filter(is_promised, manual.PAGES) for fence in manual.fences(page)):
        sources += [fence.text] * (fence.language == "python")
        sources += [one.source for one in doctest.DocTestParser().get_examples(fence.text)]
    imported = {
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    ours = {name for name in imported if name.split(".")[0] in ("cardtable", "logparse", "stats", "reports", "kibitz")}
    promised = {f"{module}.{re.split(r'[.(]', name)[0]}" for module, names in PYTHON.items() for name in names}
    assert ours
    assert ours - {"logparse.grammar.*"} - promised - {*PYTHON, *EVENTS} == set()


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / target if target else page).read_text(encoding="utf-8", errors="ignore")
        headings = {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in re.findall(r"(?m)^#+ (.*)", text)}
        assert not anchor or anchor in headings, (target, anchor)
