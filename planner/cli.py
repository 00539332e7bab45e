"""The `airground` command. Only the subcommands that need Django import it."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from planner.commands import answers, team
from simcore.errors import InputError
from simcore.version import VERSION

_DEFAULT_PORT = 8000


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are small, and the cores go to whole processes. Idle BLAS threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser, names = _parser()
    try:
        if arguments and arguments[0] not in names and _is_django_command(arguments[0]):
            from django.core.management import execute_from_command_line

            execute_from_command_line(["airground", *arguments])
        else:
            options = vars(parser.parse_args(arguments or ["--help"]))
            options.pop("command")(**options)
        sys.stdout.flush()
    except InputError as error:
        for problem in error.problems:
            print(f"error: {problem}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="airground",
        description="A what-if planner for electric ground and air fleets.",
        epilog="Django's own commands, such as makemigrations, work too.",
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(function: object, name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(command=function)
        return command

    port = _up_to(65535)
    serve = add(team.serve, "serve", "run the web server and its workers")
    serve.add_argument("--host", default="127.0.0.1", help="the IPv4 address to listen on")
    serve.add_argument("--port", type=port, default=_DEFAULT_PORT, help="0 takes a free one")
    serve.add_argument("--no-browser", dest="browser", action="store_false", help="open none")
    serve.add_argument("--workers", type=_up_to(64), metavar="N", help="default: one a core")
    worker = add(team.worker, "worker", "run one more worker")
    worker.add_argument("--parent", type=int, help=argparse.SUPPRESS)
    worker.add_argument("--spare", help=argparse.SUPPRESS)
    link = add(team.link, "link", "print a new sign-in link for the local owner")
    link.add_argument("--port", type=port, default=_DEFAULT_PORT, help="the server's port")
    token = add(team.token, "token", "print an API token of the local owner")
    for command in (link, token):
        command.add_argument("--user", metavar="NAME", help="for this user instead")
    disable = add(team.disable, "disable", "shut a user out, with their sessions and tokens")
    disable.add_argument("user", metavar="NAME")
    disable.add_argument("--undo", action="store_true", help="let them in again")
    backup = add(team.backup, "backup", "write all that is stored to one file")
    restore = add(team.restore, "restore", "fill a new database from a backup")
    for command in (backup, restore):
        command.add_argument("file", type=Path, metavar="FILE")
    prune = add(team.prune, "prune", "remove old runs' playback, and keep their results")
    prune.add_argument("--days", type=_up_to(36500), required=True, help="keep this many days")
    add(_examples, "examples", "list the examples")

    run = add(_run, "run", "simulate a scenario and write the result files")
    run.add_argument("scenario", metavar="SCENARIO", help="a JSON file or an example's name")
    run.add_argument(
        "--algorithm",
        dest="algorithms",
        action="append",
        default=[],
        metavar="A",
        help="a name, a .safetensors file or module:Class; repeat it to compare with the first",
    )
    run.add_argument(
        "--replications", type=int, metavar="N", help="default: 10, or 1 if nothing is random"
    )
    run.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0")
    run.add_argument("--pdf", action="store_true", help="also write report.pdf")
    run.add_argument("--out", type=Path, required=True, metavar="DIR", help="the result folder")
    answers.add_options(add(answers.answer, "size", "find the cheapest network for a target"), True)
    answers.add_options(add(answers.answer, "stress", "find what hurts a scenario most"), False)
    _train_options(add(_train, "train", "train a policy and write its weights"))
    inspect = add(_inspect, "inspect", "print, as JSON, what AirGround reads in a file")
    inspect.add_argument("--skipped", type=Path, metavar="CSV", help="write the rows left out")
    use = add(_import, "import", "start a scenario from a file, or add the file to one")
    target = use.add_mutually_exclusive_group()
    target.add_argument("--into", metavar="SCENARIO", help="a JSON file or an example's name")
    target.add_argument("--study", help="of a new scenario; default: the likeliest")
    use.add_argument("--out", type=Path, required=True, metavar="JSON", help="the new scenario")
    of_file = "state what the file leaves open, such as day_first=true or units.energy=Wh"
    of_both = f"{of_file}; or a setting of the scenario, such as wind.speed_m_s=10"
    for reading, settable in ((inspect, of_file), (use, of_both)):
        reading.add_argument("files", type=Path, nargs="+", metavar="FILE")
        reading.add_argument(
            "--set",
            dest="settings",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help=settable,
        )
    return parser, list(commands.choices)


def _train_options(train: argparse.ArgumentParser) -> None:
    option = train.add_argument
    option("algorithm", metavar="ALGORITHM", help="such as safe-ddpg, ea-td3 or sac-shield")
    option("--scenario", help="a file or an example; default: a random one for each episode")
    option("--study", help="tells the two kinds of ddpg apart where there is no scenario")
    option("--steps", type=int, metavar="N", help="default: as many as the shipped weights had")
    option("--seed", type=int, default=0, metavar="S", help="default: 0")
    option("--from", dest="start", metavar="WEIGHTS", help="'shipped' or a file; default: scratch")
    option("--preset", choices=["tuned", "paper"], default="tuned", help="default: tuned")
    option("--set", dest="changes", action="append", default=[], metavar="SETTING=JSON")
    option("--resume", action="store_true", help="carry on from where this command was stopped")
    option("--out", type=Path, required=True, metavar="FILE", help="ends in .safetensors")


def _up_to(highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and int(text) <= highest):
            raise argparse.ArgumentTypeError(f"should be from 0 to {highest}")
        return int(text)

    return number


def _is_django_command(name: str) -> bool:
    if name.startswith("-"):
        return False
    from django.core.management import get_commands

    team.set_up_django()
    return name in get_commands()


def _examples() -> None:
    from simcore.scenarios import example_names

    print(*example_names(), sep="\n")


def _run(
    scenario: str, algorithms: list[str], replications: int | None, seed: int, pdf: bool, out: Path
) -> None:
    from planner.commands.run import run

    run(scenario, algorithms, replications, seed, pdf, out)


def _train(**options: Any) -> None:
    from planner.commands.train import train

    train(**options)


def _inspect(files: list[Path], settings: list[str], skipped: Path | None) -> None:
    from planner.commands.files import inspect

    inspect(files, settings, skipped)


def _import(
    files: list[Path], settings: list[str], into: str | None, study: str | None, out: Path
) -> None:
    from planner.commands.files import import_files

    import_files(files, settings, into, study, out)
