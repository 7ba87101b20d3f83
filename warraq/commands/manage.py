"""Run one of Django's own commands, such as `createsuperuser` or `changepassword NAME`."""

from argparse import REMAINDER, ArgumentParser, Namespace

from warraq.startup import start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=REMAINDER)


def run(args: Namespace) -> int:
    start_django()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["warraq manage", *args.arguments])
    return 0
