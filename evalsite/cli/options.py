from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from judging.models import Question

study_argument = click.argument("study")
question_option = click.option("--question", default="relevance", show_default=True, help="What was asked.")


def open_question(study: str, key: str = "relevance") -> "Question":
    from evalsite.start import start

    start()
    from judging.studies import find_question, find_study

    return find_question(find_study(study), key)


def say(message: str) -> None:
    """Progress and warnings go to standard error, which leaves standard output to data."""
    click.echo(message, err=True)
