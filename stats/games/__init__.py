"""Each game's measures, models, ranking and review."""
