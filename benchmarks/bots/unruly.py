"""A bot for any game that goes wrong at its second move: `unruly.py HABIT [FILE]`. It notes its processes in FILE.

All that it does is bounded: 200 MB of memory, 2 MB of output, one child, and a minute.
"""

import json
import os
import signal
import sys
import time

habit, moves = sys.argv[1], 0


def note_process() -> None:
    if sys.argv[2:]:
        with open(sys.argv[2], "a") as file:  # noqa: PTH123 (pathlib would double the time to start)
            print(os.getpid(), file=file)


def abandon_a_child() -> None:
    """In a session of its own, with no parent, holding our streams open and deaf to a polite request."""
    if not (child := os.fork()):
        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if os.fork():
            os._exit(0)
        note_process()
        time.sleep(60)
        os._exit(0)
    os.waitpid(child, 0)
    time.sleep(0.05 * len(sys.argv[2:]))


def misbehave() -> object:
    if habit in ("abandons-a-child", "hangs-with-a-child"):
        abandon_a_child()
    if habit.startswith("hangs"):
        time.sleep(60)
    if habit.startswith("floods"):
        print("spam " * 400_000, end="", file=sys.stderr if habit == "floods-stderr" else sys.stdout, flush=True)
    if habit == "debugs":
        print("thinking...")
    if habit == "is-killed":
        os.kill(os.getpid(), signal.SIGKILL)
    if habit in ("crashes", "abandons-a-child"):
        raise RuntimeError("no idea")
    return b"x" * (200 << 20) if habit == "hoards" else None


note_process()
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print('{"protocol": 1}', flush=habit != "never-flushes")
    elif message["type"] == "move":
        moves += 1
        hoard = misbehave() if moves == 2 else None
        print(json.dumps({"move": "ZZ" if habit == "cheats" and moves == 2 else message["legal"][0]}), flush=True)
