"""Connecting an engine to a study, and changing how it is asked."""

from itertools import count as numbers

from django.db import IntegrityError, transaction

from engines import services
from engines.refusal import Refusal
from engines.services.adapter import Adapter, Values
from judging.capturing.values import checked_values, find_adapter, split
from judging.log import log
from judging.members import lock_members
from judging.models import Connection, Engine, Member, Study
from judging.studies import ask_screen, find_engine
from judging.text import checked_name, count, fold
from judging.versions import touch_study


class WouldMix(Refusal):
    """The engine has lists from its present settings, so the change needs the researcher's word."""


def fitting_adapters(study: Study) -> list[Adapter]:
    """A study of images takes web engines too, for the ambiguity screen."""
    return [
        adapter
        for adapter in services.adapters().values()
        if study.kind == Study.Kind.IMAGES or adapter.kind != "images"
    ]


def would_screen(study: Study, adapter: Adapter, values: Values) -> bool:
    return study.kind == Study.Kind.IMAGES and adapter.kind_with(values) == "documents"


def connected_engines(study: Study) -> list[Engine]:
    return list(study.engines.filter(connection__isnull=False).select_related("connection"))


def find_connected(study: Study, name: str) -> Engine:
    engines = connected_engines(study)
    return find_engine(engines, name, "connected engine")


def connect(
    study: Study, *, name: str, adapter: str, values: Values, screens: bool = False, by: Member | None
) -> Engine:
    name, found = checked_name(name, "engine's name", 100), find_adapter(adapter)
    checked = checked_values(found, values)
    _check_kind(study, found, checked, screens=screens)
    settings, secrets = split(found, checked)
    taken = Refusal(f"This study already has an engine called “{name}”. Choose another name.")
    try:
        with transaction.atomic():
            lock_members(study.id)
            others = list(Engine.with_unready.filter(study=study))
            if any(fold(other.name) == fold(name) for other in others):
                raise taken
            colour = next(each for each in numbers() if all(other.colour != each for other in others))
            engine = study.engines.create(name=name, colour=colour, screens=screens)
            Connection.objects.create(engine=engine, adapter=adapter, settings=settings, secrets=secrets)
            if screens:
                ask_screen(study)
            touch_study(study.id)
            log(study.id, by, "engine connected", engine=name, adapter=adapter, settings=settings)
    except IntegrityError:
        raise taken from None
    return engine


@transaction.atomic
def reconnect(
    engine: Engine, values: Values, *, forget_keys: bool = False, mix: bool = False, by: Member | None
) -> bool:
    """Settings that `values` lacks stay. Returns whether anything but a key changed."""
    study = engine.study
    lock_members(study.id)
    connection = Connection.objects.filter(engine=engine).first()
    if connection is None:
        raise Refusal(f"“{engine.name}” is not connected, so it has no settings.")
    adapter = find_adapter(connection.adapter)
    checked = checked_values(adapter, values, connection, forget_keys=forget_keys)
    _check_kind(study, adapter, checked, screens=engine.screens)
    settings, secrets = split(adapter, checked)
    changed = settings != connection.settings
    if changed and engine.errands.filter(run__ended_at=None).exists():
        raise Refusal(f"A run is asking “{engine.name}”. Stop it, or let it finish, to change the settings.")
    lists = engine.captures.filter(error="", run__isnull=False).values("query").distinct().count()
    if changed and lists and not mix:
        raise WouldMix(
            f"“{engine.name}” has {count(lists, 'list')} from before this change, so its figures would mix "
            "two configurations until those are captured again. To compare the two, connect a second engine."
        )
    details = {"before": connection.settings, "after": settings, "new_key": secrets != connection.secrets}
    Connection.objects.filter(id=connection.id).update(settings=settings, secrets=secrets)
    touch_study(study.id)
    log(study.id, by, "engine changed", engine=engine.name, **details)
    return changed


def _check_kind(study: Study, adapter: Adapter, values: Values, *, screens: bool) -> None:
    wanted = "documents" if screens else study.kind
    if adapter.kind_with(values) == wanted:
        return
    if wanted == "documents":
        where = "The ambiguity screen" if screens else "This study"
        raise Refusal(f"{where} needs web pages, but with these settings {adapter.title} finds images.")
    raise Refusal(
        f"With these settings {adapter.title} finds web pages. In a study of images it can only be "
        "connected as a screening engine, for the ambiguity screen."
    )
