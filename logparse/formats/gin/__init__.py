"""Other programs' formats for gin."""

from logparse.formats.gin import eaai, monash

FORMATS = (monash.FORMAT, eaai.FORMAT)
