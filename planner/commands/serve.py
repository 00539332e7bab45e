"""The web server, with its workers beside it."""

import gc
import signal
import socket
import threading
import webbrowser

import uvicorn
from django.conf import settings
from django.db import connection
from django.urls import reverse

from planner.commands.database import alone
from planner.compiler import compile_in_background
from planner.jobs.supervisor import Supervisor, default_workers
from planner.library import load_examples
from planner.map_cache import forget_maps
from planner.stream.compression import SharedDeflateProtocol
from planner.team.keys import local_owner, sign_in_link


def serve(listener: socket.socket, workers: int | None, browser: bool) -> None:
    workers = default_workers() if workers is None else workers
    forget_maps()
    # The other workers would take the cores that the web server and the first need to start.
    with Supervisor(min(workers, 1)) as supervisor:
        from planner.api.studies import study_catalogue
        from planner.asgi import application

        # These import every study and view now, and not in a user's first request.
        study_catalogue()
        reverse("health")
        with alone():
            load_examples()
        host, port = listener.getsockname()
        link = sign_in_link(local_owner(), port)
        connection.close()
        server = uvicorn.Server(
            uvicorn.Config(
                application,
                lifespan="off",
                log_config=None,
                access_log=False,  # It would record sign-in links.
                server_header=False,
                forwarded_allow_ips=settings.TRUSTED_PROXIES,
                ws=SharedDeflateProtocol,
                ws_max_size=1024,  # Viewers only listen.
                timeout_graceful_shutdown=3,
            )
        )
        # uvicorn raises the signal again once it has stopped, and the workers must still be ended.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        print(f"AirGround keeps its data in {settings.HOME}. Press Ctrl-C to stop it.")
        if settings.PUBLIC_URL:
            # A shared server's output goes to logs, which are no place for a key.
            print(f"Listening at http://{host}:{port} for {settings.PUBLIC_URL}")
            print("`airground link` prints a link that signs its owner in.", flush=True)
        else:
            print(f"Sign in within an hour at\n\n    {link}\n", flush=True)
            if browser:
                threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        supervisor.workers = workers
        compile_in_background()
        gc.freeze()
        gc.enable()
        server.run([listener])
