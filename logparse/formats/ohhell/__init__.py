"""Other programs' formats for Oh Hell."""

from logparse.formats.ohhell import monash

FORMATS = (monash.FORMAT,)
