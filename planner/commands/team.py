"""The subcommands for whoever runs a server. Django is imported only once one is called."""

import gc
import os
from pathlib import Path


def set_up_django() -> None:
    import django

    # Set outright: the variable may be left over from another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "planner.settings"
    django.setup()


def open_database() -> None:
    set_up_django()
    from planner.commands.database import migrate

    migrate()


def serve(host: str, port: int, browser: bool, workers: int | None) -> None:
    from planner.commands.listening import listen

    with listen(host, port) as listener:
        gc.disable()  # Until it serves: imports make many objects and no garbage.
        open_database()
        from planner.commands.serve import serve

        serve(listener, workers, browser)


def worker(parent: int | None, spare: str | None) -> None:
    (open_database if parent is None else set_up_django)()
    from planner.commands.worker import work

    work(parent, spare)


def link(port: int, user: str | None) -> None:
    open_database()
    from planner.team.keys import sign_in_link, user_named

    print(sign_in_link(user_named(user), port))


def token(user: str | None) -> None:
    open_database()
    from planner.team.keys import command_line_token, user_named

    print(command_line_token(user_named(user)))


def disable(user: str, undo: bool) -> None:
    open_database()
    from planner.team.keys import user_named

    account = user_named(user)
    account.is_active = undo
    account.save()
    print(f"{user} can sign in again." if undo else f"{user} is shut out. Their work stays.")


def backup(file: Path) -> None:
    set_up_django()
    from planner.commands.database import back_up

    back_up(file)
    print(f"The backup is in {file}")


def restore(file: Path) -> None:
    set_up_django()
    from planner.commands.database import restore

    restore(file)
    print(f"Restored {file}")


def prune(days: int) -> None:
    open_database()
    from planner.commands.database import prune_playback

    print(f"Removed the playback of {prune_playback(days)} runs. Their figures and files stay.")
