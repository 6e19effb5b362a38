"""Data for the page's scripts, compressed. report.js unpacks each piece when it is first needed."""

import gzip
from base64 import b64encode
from typing import Any

import orjson


def packed(data: Any) -> str:
    """Base 64 holds nothing that could end a script element, whatever the names in it."""
    return b64encode(gzip.compress(orjson.dumps(data, option=orjson.OPT_NON_STR_KEYS), 6, mtime=0)).decode()
