"""Hundreds of viewers in one process.

Each offers compression as a browser does, and receives every byte. It inflates only a frame's
head, as the rest is work for the viewer's own machine and would here take the server's cores.
"""

import asyncio
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import orjson
import uvloop
from websockets.asyncio.client import ClientConnection, connect
from websockets.extensions import Extension
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory
from websockets.frames import Frame


class Sighting(NamedTuple):
    number: int
    delay_s: float
    size: int


class _LeaveDeflated(Extension):
    def decode(self, frame: Frame, *, max_size: int | None = None) -> Frame:
        return replace(frame, rsv1=False)

    def encode(self, frame: Frame) -> Frame:
        return frame


class _Offer(ClientPerMessageDeflateFactory):
    def process_response_params(self, *args: Any, **kwargs: Any) -> Any:
        assert super().process_response_params(*args, **kwargs).remote_no_context_takeover
        return _LeaveDeflated()


def watch(url: str, tokens: Sequence[str], begin: Callable[[], None]) -> list[list[Sighting]]:
    """What each viewer saw of a job whose frames say when they were `sent`."""

    async def watch_all() -> list[list[Sighting]]:
        options: dict[str, Any] = {"extensions": [_Offer()], "max_size": None, "proxy": None}
        sockets = [
            await connect(url, additional_headers={"Authorization": f"Token {token}"}, **options)
            for token in tokens
        ]
        begin()
        return await asyncio.gather(*map(_read, sockets))

    return uvloop.run(watch_all())


async def _read(socket: ClientConnection) -> list[Sighting]:
    seen = []
    while True:
        deflated = await socket.recv(decode=False)
        head, copied, _ = zlib.decompressobj(-15).decompress(deflated, 100).partition(b',"content"')
        fields = orjson.loads(head + b"}" if copied else head)
        seen.append(Sighting(fields["n"], time.time() - fields.get("sent", 0), len(deflated)))
        if not copied:
            await socket.close()
            return seen
