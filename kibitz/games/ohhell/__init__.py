"""Oh Hell for the people and programs that sit at a table."""
