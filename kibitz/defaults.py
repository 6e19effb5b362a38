"""Defaults that `--help` shows, kept where nothing heavy is imported."""

# Simulation for tuning each game's policy, in about seconds of one core.
BUDGET = 12.0
