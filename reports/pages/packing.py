"""Data for the page's scripts, compressed. report.js unpacks each piece when it is first needed."""

import gzip
from base64 import b64encode

import orjson


def packed(data: object) -> str:
    """The data as gzipped JSON in base 64, which holds nothing that could end a script element."""
    return b64encode(gzip.compress(orjson.dumps(data, option=orjson.OPT_NON_STR_KEYS), 6, mtime=0)).decode()
