"""Hold'em's formats."""

FORMATS = ()
