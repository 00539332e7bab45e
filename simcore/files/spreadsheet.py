"""CSV files that open rightly in a spreadsheet."""

import codecs
from typing import Any

import numpy as np
import orjson
import pandas as pd
from numpy.typing import NDArray

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_DIGITS = 6
_ROWS_AT_ONCE = 2000
"""So few that their cells stay in the processor's cache."""
_DEGREE_DIGITS = {"lon": 8, "lat": 8}


def to_csv(table: pd.DataFrame) -> bytes:
    """Write a table. No text in it becomes a formula, and a missing number is an empty cell."""
    columns = [(_cells(table[name]), _DEGREE_DIGITS.get(name, _DIGITS)) for name in table.columns]
    blocks = [b",".join(map(_text_cell, table.columns))]
    for first in range(0, len(table), _ROWS_AT_ONCE):
        cells = [_printed(each[first : first + _ROWS_AT_ONCE], digits) for each, digits in columns]
        blocks.append(b"\n".join(map(b",".join, zip(*cells, strict=True))))
    content = b"\n".join([*blocks, b""])
    # Excel needs the mark to read UTF-8. Plain ASCII goes without, for the sake of simple readers.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _cells(column: pd.Series) -> NDArray[Any]:
    """Numbers as they are, and anything else as the bytes of its cell."""
    if column.dtype.kind in "iuf":
        return column.to_numpy()
    codes, texts = pd.factorize(np.asarray(column, object))
    # A missing value has the code -1.
    return np.array([*(_text_cell(str(text)) for text in texts), b""], object)[codes]


def _printed(cells: NDArray[Any], digits: int) -> list[bytes]:
    if cells.dtype.hasobject:
        texts: list[bytes] = cells.tolist()
        return texts
    # orjson prints a whole array of numbers ten times faster than pandas' writer.
    listed = orjson.dumps(cells.round(digits) + 0, option=orjson.OPT_SERIALIZE_NUMPY)  # No -0.0.
    return listed[1:-1].replace(b"null", b"").split(b",")


def _text_cell(text: str) -> bytes:
    if text.lstrip(" ").startswith(_FORMULA_STARTS):
        text = "'" + text
    if any(mark in text for mark in '",;\t\r\n'):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()
