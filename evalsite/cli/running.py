"""Commands that keep running."""

import socket
from pathlib import Path
from urllib.parse import urlencode

import click

from engines.refusal import Refusal
from evalsite.cli.options import say

port_option = click.option("--port", type=click.IntRange(0, 65535), help="[default: 8000]")
browser_option = click.option("--no-browser", is_flag=True, help="Only print the address.")


@click.command()
@port_option
@browser_option
@click.option(
    "--photos",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Make the sample from a folder with a subfolder of photos per class.",
)
def demo(port: int | None, no_browser: bool, photos: Path | None) -> None:
    """Open a sample study, with a few grids left for you to judge."""
    from evalsite.start import start

    start()
    from django.urls import reverse

    from evalsite.address import DEFAULT_PORT
    from evalsite.demo.load import load_demo
    from evalsite.supervisor import listen

    study = load_demo(photos, say)
    try:
        listener = listen("127.0.0.1", DEFAULT_PORT if port is None else port)
    except Refusal:
        if port is not None:
            raise
        listener = listen("127.0.0.1", 0)
    _serve(
        listener, "127.0.0.1", worker=True, browser=not no_browser, page=reverse("study", args=[study.slug])
    )


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@port_option
@browser_option
@click.option("--no-worker", is_flag=True, help="Leave the fetching to `evalsite worker`.")
def serve(host: str, port: int | None, no_browser: bool, no_worker: bool) -> None:
    """Run the web server and a worker."""
    from evalsite.start import start

    start()
    from evalsite.address import DEFAULT_PORT
    from evalsite.supervisor import listen

    listener = listen(host, DEFAULT_PORT if port is None else port)
    _serve(listener, host, worker=not no_worker, browser=not no_browser, page="")


def _serve(listener: socket.socket, host: str, *, worker: bool, browser: bool, page: str) -> None:
    import threading
    import webbrowser

    from django.conf import settings
    from django.db import connections

    from evalsite.address import link_to, remember_address
    from evalsite.supervisor import supervise
    from judging.accounts import owner_account, owner_token

    everywhere = host in ("0.0.0.0", "::")
    name = socket.gethostname().lower() if everywhere else f"[{host}]" if ":" in host else host
    remember_address(f"http://{name}:{listener.getsockname()[1]}")
    # With no public address stated, we cannot know by which name other machines will call this one.
    hosts = [*settings.ALLOWED_HOSTS, "*" if everywhere and not settings.PUBLIC_URL else name]
    owner = owner_account()
    signs_in = bool(page) or not owner.has_usable_password()
    link = link_to("owner-link", owner_token(owner)) if signs_in else link_to("studies")
    link += f"?{urlencode({'next': page}, safe='/')}" if page else ""
    connections.close_all()

    def announce() -> None:
        say(f"Evalsite is running, with its data in {settings.HOME}. Ctrl+C stops it.")
        say("This link signs you in as its owner, for a day; keep it to yourself:" if signs_in else "Open:")
        click.echo(link)
        if browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    supervise(listener, worker=worker, environment={"EVALSITE_HOSTS": ",".join(hosts)}, on_ready=announce)


@click.command()
@click.option("--processes", type=click.IntRange(1), help="[default: one per core, up to 4]")
def worker(processes: int | None) -> None:
    """Run a Celery worker, which fetches and groups pictures."""
    import os
    import warnings

    from evalsite.start import start
    from evalsite.supervisor import hold_lifeline

    hold_lifeline()
    start()
    from django.db import connections

    from evalsite.celery import app
    from evalsite.processes import core_count

    connections.close_all()
    os.nice(19)  # nobody waits for this work as a judge waits for a save
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    processes = processes or min(core_count(), 4)
    solitary = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--concurrency={processes}", *solitary])


@click.command(hidden=True)
@click.argument("listener_fd", type=int)
def web(listener_fd: int) -> None:
    """The web half of `serve`."""
    from evalsite.start import load_django
    from evalsite.supervisor import hold_lifeline

    hold_lifeline()
    load_django()
    from evalsite.web import WebServer

    WebServer(listener_fd).run()


@click.command()
def signin() -> None:
    """Print a link that signs you in as the owner of this installation."""
    from evalsite.start import start

    start()
    from evalsite.address import link_to
    from judging.accounts import owner_account, owner_token

    click.echo(link_to("owner-link", owner_token(owner_account())))


COMMANDS = [demo, serve, worker, web, signin]
