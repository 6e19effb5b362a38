"""Defaults that `--help` shows, kept where nothing heavy is imported."""

# Simulation for tuning each game's policy, in about seconds of one core.
BUDGET = 12.0
KNOB_BUDGET = 240.0  # for a bot of the user's own, if it is a quick one

# The same for the review of each game: asked for by itself, and as a part of a report.
REVIEW_BUDGET, REPORT_BUDGET = 30.0, 15.0
AUDIT_BUDGET = 60.0
# In `run` and `report`, more games than this share that many games' budgets.
GAMES_IN_FULL = 2
# The most mistakes listed for a player.
REVIEW_TOP, REPORT_TOP = 10, 5
HANDS_TOP = 20
