"""`evalsite engine`: connecting engines, and trying them."""

import json

import click

from engines.refusal import Refusal
from evalsite.cli.capturing_settings import Given, setting_options
from evalsite.cli.options import open_question, say, study_argument

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group()
def engine() -> None:
    """Connect search engines to a study, and try them."""


@engine.command()
@click.argument("service", default="")
def services(service: str) -> None:
    """List the services, or the settings of one."""
    from evalsite.start import load_django

    load_django()
    from engines.services import adapters
    from judging.capturing.values import find_adapter

    if not service:
        for adapter in adapters().values():
            click.echo(f"{adapter.name}\t{adapter.title}")
        return
    adapter = find_adapter(service)
    click.echo(f"{adapter.title}. {adapter.about}\n")
    for setting in adapter.settings:
        notes = [
            "secret" * setting.secret,
            "required" * (setting.required and not setting.default),
            setting.default and f"default: {setting.default}",
            setting.choices and f"one of: {', '.join(filter(None, setting.choices))}",
        ]
        note = "; ".join(str(each) for each in notes if each)
        click.echo(f"{setting.name}\t{setting.label}{note and f' [{note}]'}. {setting.help}".rstrip())


@engine.command()
@study_argument
@click.argument("name")
@click.option("--service", help="[default: NAME]")
@click.option("--screens", is_flag=True, help="A web engine for the ambiguity screen and hit counts.")
@setting_options
def add(study: str, name: str, service: str | None, screens: bool, given: Given) -> None:
    """Connect an engine to a study."""
    found = open_question(study).study
    from judging.capturing.connections import connect
    from judging.capturing.values import find_adapter

    adapter = find_adapter(service or name.lower())
    connect(found, name=name, adapter=adapter.name, values=given.values(adapter), screens=screens, by=None)
    say(f"Connected {name}. Next: evalsite capture {study}")


@engine.command()
@study_argument
@click.argument("name")
@click.option("--forget-key", is_flag=True, help="Delete the stored key.")
@click.option("--mix", is_flag=True, help="Go ahead although it has lists from its present settings.")
@setting_options
def change(study: str, name: str, forget_key: bool, mix: bool, given: Given) -> None:
    """Change an engine's settings or its key."""
    found = open_question(study).study
    from judging.capturing.connections import WouldMix, find_connected, reconnect
    from judging.capturing.values import find_adapter

    chosen = find_connected(found, name)
    values = given.values(find_adapter(chosen.connection.adapter), has_key=True)
    try:
        changed = reconnect(chosen, values, forget_keys=forget_key, mix=mix, by=None)
    except WouldMix as refusal:
        raise Refusal(f"{refusal} To go ahead, add --mix.") from None
    say(f"Saved. Next: evalsite capture {study} --missing" if changed else "Saved.")


@engine.command("list")
@study_argument
@json_option
def list_(study: str, as_json: bool) -> None:
    """List a study's connected engines: name, service, lists, and lists still missing."""
    found = open_question(study).study
    from judging.capturing.coverage import coverage_of
    from judging.capturing.describing import describe_engine

    rows = list(map(describe_engine, coverage_of(found)))
    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    for row in rows:
        click.echo("\t".join(str(row[name]) for name in ("name", "service", "lists", "missing")))
        for caveat in row["caveats"]:
            say(f"Warning: {caveat}")


@engine.command("try")
@study_argument
@click.argument("query")
@click.option("--engine", "name", default="", help="A connected engine.")
@click.option("--service", default="", help="Or a service that is not connected yet.")
@json_option
@setting_options
def try_(study: str, query: str, name: str, service: str, as_json: bool, given: Given) -> None:
    """Show a query's first results, and store nothing."""
    found = open_question(study).study
    from judging.capturing.connections import find_connected
    from judging.capturing.describing import describe_listing
    from judging.capturing.trying import try_engine
    from judging.capturing.values import adapter_to_try, checked_values
    from judging.text import count

    stored = find_connected(found, name).connection if name else None
    adapter = adapter_to_try(service, stored)
    values = checked_values(adapter, given.values(adapter, has_key=bool(stored)), stored)
    listing = try_engine(adapter, values, query, by=None).listing
    if as_json:
        click.echo(json.dumps(describe_listing(listing), indent=2))
        return
    for rank, hit in enumerate(listing.hits, start=1):
        cells = (hit.image_url or hit.page_url or hit.document, hit.title)
        # An engine's text must not steer the terminal.
        click.echo("\t".join([str(rank), *("".join(filter(str.isprintable, cell)) for cell in cells)]))
    for warning in listing.warnings:
        say(f"Warning: {warning}")
    say(count(len(listing.hits), "result") + ("." if listing.total is None else f", of {listing.total:,}."))
