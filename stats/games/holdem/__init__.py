"""Hold'em's statistics."""
