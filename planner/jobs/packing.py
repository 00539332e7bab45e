"""Values as bytes: JSON for viewers, and an exact form for other workers. Neither is a pickle."""

import zlib
from typing import Any

import msgpack
import numpy as np
import orjson

_ARRAY, _TEXTS = 1, 2


def encode(value: object) -> bytes:
    """JSON in which arrays are lists and NaN is null."""
    return orjson.dumps(value, default=_as_list, option=orjson.OPT_SERIALIZE_NUMPY)


def _as_list(value: object) -> Any:
    # orjson itself takes only contiguous arrays of numbers.
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError


def pack(value: object) -> bytes:
    """Takes JSON's values, NaN, bytes and numpy arrays. Tuples come back as lists."""
    return zlib.compress(msgpack.packb(value, default=_extension), 1)


def unpack(packed: bytes | memoryview) -> Any:
    return msgpack.unpackb(zlib.decompress(packed), ext_hook=_array, strict_map_key=False)


def _extension(value: object) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        content = value.ravel().tolist() if value.dtype.hasobject else value.tobytes()
        if value.dtype.hasobject and set(map(type, content)) == {str}:
            # A column of a few names is then small, and comes back as a few objects.
            codes = {text: code for code, text in enumerate(dict.fromkeys(content))}
            coded = np.fromiter(map(codes.__getitem__, content), np.int32).reshape(value.shape)
            return msgpack.ExtType(_TEXTS, msgpack.packb([list(codes), coded], default=_extension))
        fields = [value.dtype.str, value.shape, content]
        return msgpack.ExtType(_ARRAY, msgpack.packb(fields, default=_extension))
    raise TypeError(f"a part cannot take or return a {type(value).__name__}")


def _array(kind: int, fields: bytes) -> Any:
    if kind == _TEXTS:
        texts, coded = msgpack.unpackb(fields, ext_hook=_array)
        return np.array(texts, object)[coded]
    dtype, shape, content = msgpack.unpackb(fields, ext_hook=_array)
    if isinstance(content, list):
        return np.fromiter(content, object, len(content)).reshape(shape)
    return np.frombuffer(bytearray(content), dtype).reshape(shape)
