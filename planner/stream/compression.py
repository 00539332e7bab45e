"""WebSocket compression (RFC 7692) in which a frame is deflated once, however many viewers get it.

Playback shrinks to a fifth. Each socket would otherwise deflate it anew, at milliseconds a frame.
"""

import zlib
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.extensions import Extension
from websockets.extensions.permessage_deflate import (
    PerMessageDeflate,
    ServerPerMessageDeflateFactory,
)
from websockets.frames import Frame, Opcode

_KEPT_FRAMES = 16
_FLUSH_MARK = b"\0\0\xff\xff"


class SharedDeflateProtocol(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Without a context, a message's compressed form depends on nothing but the message.
        self.conn.available_extensions = [_Negotiation(server_no_context_takeover=True)]


class _Negotiation(ServerPerMessageDeflateFactory):
    def process_request_params(self, *args: Any, **kwargs: Any) -> Any:
        answer, agreed = super().process_request_params(*args, **kwargs)
        return answer, _SharedDeflate(agreed)


class _SharedDeflate(Extension):
    name = PerMessageDeflate.name

    def __init__(self, agreed: PerMessageDeflate) -> None:
        self._agreed = agreed

    def decode(self, frame: Frame, *, max_size: int | None = None) -> Frame:
        return self._agreed.decode(frame, max_size=max_size)

    def encode(self, frame: Frame) -> Frame:
        if frame.opcode is not Opcode.TEXT:
            return frame
        message = _Message(bytes(frame.data), self._agreed.local_max_window_bits)
        return replace(frame, data=_deflated(message), rsv1=True)


@dataclass(frozen=True)
class _Message:
    content: bytes
    window_bits: int

    def __hash__(self) -> int:
        """It begins with its number. Hashing all of it would take longer than sending it."""
        return hash((len(self.content), self.content[:32]))


@lru_cache(_KEPT_FRAMES)
def _deflated(message: _Message) -> bytes:
    deflater = zlib.compressobj(1, wbits=-message.window_bits)
    deflated = deflater.compress(message.content) + deflater.flush(zlib.Z_SYNC_FLUSH)
    return deflated.removesuffix(_FLUSH_MARK)
