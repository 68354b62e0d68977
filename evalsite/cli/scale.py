"""Showing and changing a study's scale."""

import click

from engines.refusal import Refusal
from evalsite.cli.options import open_question, question_option, say, study_argument


@click.command()
@study_argument
@click.option(
    "--to",
    metavar="SCALE",
    help="binary, graded, snippet, 0,1,2, or such as '0=Wrong, 1=Close:0.5, 2=Exact:1, relevant from 2'.",
)
@click.option(
    "--map",
    "maps",
    multiple=True,
    metavar="OLD=NEW,…",
    help="What old grades become once judging has begun, such as 0=0,1=again.",
)
@question_option
def scale(study: str, to: str | None, maps: tuple[str, ...], question: str) -> None:
    """Show a study's scale, or change it."""
    asked = open_question(study, question)
    from judging.rescaling import change_scale, earlier_scales, parse_becomes
    from judging.scales import parse_scale
    from judging.studies import find_question

    if to is not None:
        say(change_scale(asked, parse_scale(to), parse_becomes(",".join(maps)), by=None))
        asked = find_question(asked.study, question)
    elif maps:
        raise Refusal("--map needs the new scale too. Give it with --to.")
    for grade in asked.scale.grades:
        click.echo(f"{grade.value}\t{grade.name}\t{grade.gain}\t{asked.scale.counts_as(grade.value)}")
    for earlier in earlier_scales(asked.study) if to is None else ():
        late = f", {earlier.late:,} of them saved after the change" if earlier.late else ""
        say(f"Earlier scale: --question {earlier.question.key} (judgements: {earlier.judgements:,}{late})")


COMMANDS = [scale]
