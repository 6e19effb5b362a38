"""Oh Hell in the report."""
