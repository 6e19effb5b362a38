"""The least that a bot can do: it cuts the first legal move out of each request, and parses nothing."""

import os
import sys

LEAD = len(b'{"type":"move","legal":[')

sys.stdin.buffer.readline()
os.write(1, b'{"protocol":1}\n')
while line := os.read(0, 1 << 16):  # a request comes whole, and the next only after its answer
    os.write(1, b'{"move":%b}\n' % line[LEAD : line.index(b'"', LEAD + 1) + 1])
