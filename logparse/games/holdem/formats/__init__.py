"""Other programs' formats for hold'em."""
