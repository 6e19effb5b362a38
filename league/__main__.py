"""Make one game's bundled parameter file again."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cardtable.runtime.workers import Workers
from league.bundling import bundle

if __name__ == "__main__":
    with TemporaryDirectory() as scratch, Workers(None) as pool:
        bundle(sys.argv[1], Path(scratch), pool)
