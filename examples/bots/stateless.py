"""A bot for all four games that speaks the protocol itself, and needs nothing of kibitz.

kibitz match gin "cmd:python examples/bots/stateless.py" random
"""

import json
import sys

LIKES = ("knock", "stock", "call")

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print(json.dumps({"protocol": 1}), flush=True)
    elif message["type"] == "move":
        liked = [move for move in message["legal"] if move in LIKES]
        print(json.dumps({"move": (liked or message["legal"])[0]}), flush=True)
