"""Other programs' formats for gin."""
