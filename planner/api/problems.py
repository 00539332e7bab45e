"""Every refusal has one shape: `{"problems": [{"where", "message"}]}`."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.defaults import page_not_found
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from planner.api.formats import TOO_DEEP
from planner.reserve import DISK_FULL, is_disk_full, release_reserve
from simcore.errors import InputError, Problem

logger = logging.getLogger(__name__)


class ProblemSerializer(serializers.Serializer[Problem]):
    where = serializers.CharField(help_text="A setting's dotted path, a file and row, or empty.")
    message = serializers.CharField()


class RefusalSerializer(serializers.Serializer[Any]):
    problems = ProblemSerializer(many=True)


class Conflict(exceptions.APIException):
    status_code = 409


def respond_with_problems(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RecursionError):
        error = InputError.at("", TOO_DEEP)
    if is_disk_full(error):
        release_reserve()
        return Response({"problems": [Problem("", DISK_FULL)._asdict()]}, 507)
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("A request lost the database: %s", error)
        problem = Problem("", "The database does not answer. Try again in a moment.")
        return Response({"problems": [problem._asdict()]}, 503, headers={"Retry-After": "5"})
    if isinstance(error, InputError):
        return Response({"problems": [problem._asdict() for problem in error.problems]}, 400)
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        error = exceptions.ParseError("the form has too many or too large parts")
    response = exception_handler(error, context)
    if response is not None:
        response.data = {"problems": [problem._asdict() for problem in _problems(response.data)]}
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Where no route matches, the API's clients get problems and everyone else a page."""
    if request.path.startswith("/api/"):
        return JsonResponse({"problems": [Problem("", "No such address.")._asdict()]}, status=404)
    return page_not_found(request, exception)


def _problems(detail: object, path: tuple[str, ...] = ()) -> Iterator[Problem]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            general = key in ("detail", "non_field_errors")
            yield from _problems(inner, path if general else (*path, str(key)))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _problems(inner, path)
    else:
        yield Problem(".".join(path), str(detail))
