"""The `evalsite` command. Its modules import what they need as they run, so that `--help` stays quick."""

import os
import sys

import click

from engines.refusal import Refusal
from evalsite.cli import (
    agreement,
    capturing,
    collections,
    comparing,
    design,
    diagnostics,
    exporting,
    fetching,
    figures,
    forecasting,
    importing,
    people,
    reporting,
    running,
    scale,
    studies,
    tokens,
)

DJANGO_COMMANDS = {"check", "makemigrations", "migrate", "showmigrations", "shell", "dbshell"}


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        *running.COMMANDS,
        *studies.COMMANDS,
        *fetching.COMMANDS,
        *design.COMMANDS,
        *capturing.COMMANDS,
        *collections.COMMANDS,
        *scale.COMMANDS,
        *people.COMMANDS,
        *figures.COMMANDS,
        *agreement.COMMANDS,
        *comparing.COMMANDS,
        *diagnostics.COMMANDS,
        *forecasting.COMMANDS,
        *reporting.COMMANDS,
        *importing.COMMANDS,
        *exporting.COMMANDS,
        *tokens.COMMANDS,
    ],
)
@click.version_option(package_name="evalsite")
def evalsite() -> None:
    """Judge and compare image search. Start with `evalsite demo`."""


def main() -> None:
    # Our arrays are small and our work is shared between processes: BLAS threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:2] and sys.argv[1] in DJANGO_COMMANDS:
        from django.core.management import execute_from_command_line

        from evalsite.start import load_django

        load_django()
        execute_from_command_line()
        return
    try:
        evalsite(prog_name="evalsite")
    except Refusal as refusal:
        sys.exit(f"Error: {refusal}")
    except UnicodeEncodeError as error:
        sys.exit(f"Error: {error.object[:80]!a} is not valid text in this terminal's encoding. Use UTF-8.")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
    except Exception as error:
        from django.db import OperationalError

        if not isinstance(error, OperationalError):
            raise
        sys.exit(f"Error: The database cannot be used: {' '.join(str(error).split())}")
