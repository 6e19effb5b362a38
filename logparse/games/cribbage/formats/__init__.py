"""Other programs' formats for cribbage."""
