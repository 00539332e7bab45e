"""Stored gzip, sent as it is. What must be unpacked goes by way of the disk, not of memory."""

import gzip
import hashlib
import io
import shutil
import tempfile
import zipfile
from collections.abc import AsyncIterator
from typing import IO

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response
from rest_framework.request import Request
from rest_framework.response import Response

from planner.models import Job

_IN_MEMORY_BYTES = 4_000_000


def gzipped_response(request: Request, gzipped: bytes, content_type: str) -> HttpResponseBase:
    etag = f'W/"{hashlib.sha256(gzipped).hexdigest()[:32]}"'
    headers = {"ETag": etag, "Vary": "Accept-Encoding", "Cache-Control": "private, no-cache"}
    response: HttpResponseBase
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        response = HttpResponse(gzipped, content_type, headers={"Content-Encoding": "gzip"})
    else:
        file = _scratch_file()
        shutil.copyfileobj(gzip.open(io.BytesIO(gzipped)), file)  # noqa: SIM115
        response = _written(request, file, content_type)
    for name, value in headers.items():
        response[name] = value
    return get_conditional_response(request, etag=etag, response=response) or response  # type: ignore[arg-type]


def map_response(request: Request, gzipped: bytes | None) -> HttpResponseBase:
    """A base map, of which a scenario with no site has none."""
    if gzipped is None:
        return Response(status=204)
    return gzipped_response(request, gzipped, "application/json")


def archive_response(request: Request, job: Job) -> HttpResponseBase:
    file = _scratch_file()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for result in job.results.iterator(chunk_size=1):
            with (
                gzip.open(io.BytesIO(result.gzipped)) as content,
                archive.open(result.name, "w") as entry,
            ):
                shutil.copyfileobj(content, entry)
    return _written(request, file, "application/zip")


def _scratch_file() -> IO[bytes]:
    return tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)


def _written(request: Request, file: IO[bytes], content_type: str) -> HttpResponseBase:
    size = file.tell()
    file.seek(0)
    if size <= _IN_MEMORY_BYTES or not isinstance(request._request, ASGIRequest):
        with file:
            return HttpResponse(file.read(), content_type)
    return StreamingHttpResponse(_pieces(file), content_type, headers={"Content-Length": size})


async def _pieces(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read the whole of a plain iterator before sending any of it."""
    with file:
        while piece := file.read(2**18):
            yield piece
