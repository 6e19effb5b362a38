"""Oh Hell's statistics."""
