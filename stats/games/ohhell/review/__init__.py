"""Oh Hell's side of the review."""
