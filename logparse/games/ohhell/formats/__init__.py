"""Other programs' formats for Oh Hell."""
