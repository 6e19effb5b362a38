"""Hold'em's side of the review."""
