from unittest.mock import patch

import kibitz
from stats.tuning import tuner


def hasty_tuning(logs, **options):
    """With no search, and only a few games to choose one and to try it."""
    with patch.multiple(tuner, _TRIAL_SECONDS=0.1, _CHOICE_SECONDS=0.01):
        return kibitz.tune(logs, budget=0, **options)
