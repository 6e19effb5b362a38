"""Other programs' formats for cribbage."""

from logparse.formats.cribbage import console, melbourne

FORMATS = (melbourne.FORMAT, console.FORMAT)
