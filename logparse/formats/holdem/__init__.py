"""Hold'em's formats."""

from logparse.formats.holdem import acpc, others, phh, pokernow, pokerstars, poki

FORMATS = (pokerstars.FORMAT, phh.FORMAT, acpc.FORMAT, pokernow.FORMAT, poki.FORMAT, others.FORMAT)
