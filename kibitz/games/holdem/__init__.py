"""Hold'em for the people and programs that sit at a table."""
