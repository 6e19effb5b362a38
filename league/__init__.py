"""The league against which the bundled parameter files are fitted and tuned: `python dev.py bundle GAME`."""
