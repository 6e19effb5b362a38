"""Hold'em in the report."""
