import pytest

from engines.listing import Hit, Listing
from engines.refusal import Refusal
from judging.capturing.connections import WouldMix, connect, fitting_adapters, reconnect
from judging.capturing.coverage import mixed_lists
from judging.capturing.runs import set_depth
from judging.models import Connection
from judging.queries import change_query
from tests.cast import Cast
from tests.judging.capturing.scripted import image_hit

pytestmark = pytest.mark.django_db

KEY = "a-long-secret"


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("TAKEN", {}, "already has an engine"),
        (" ", {"index": "a"}, "name is empty"),
        ("a", {"colour": "red"}, "no setting “colour”"),
        ("a", {"kind": "documents"}, "screening engine"),
        ("a", {"screens": True}, "needs web pages"),
        ("a", {"key": KEY, "address": f"https://engine.invalid/?k={KEY}"}, "also in another setting"),
    ],
)
def test_what_cannot_work_is_refused_whole(lab, name, values, cause):
    lab.rank({("rose", "taken"): ["one"]}, fetch=False)
    with pytest.raises(Refusal, match=cause) as refusal:
        lab.connect(name, **values)
    assert KEY not in str(refusal.value)
    assert (lab.study.engines.count(), Connection.objects.count()) == (1, 0)


def test_a_study_of_web_pages_takes_no_image_engine(lab):
    study = Cast("web", kind="documents").study
    assert {"brave", "commons"} & {adapter.name for adapter in fitting_adapters(study)} == {"brave"}
    with pytest.raises(Refusal, match="needs web pages"):
        connect(study, name="c", adapter="commons", values={}, by=None)


def test_a_blank_key_keeps_the_stored_one_but_not_for_another_address(lab):
    engine = lab.connect("a", key=KEY)
    reconnect(engine, {"key": " ", "index": "other"}, by=None)
    moved = {"address": "https://elsewhere.invalid", "key": ""}
    with pytest.raises(Refusal, match="never sent to another"):
        reconnect(engine, moved, by=None)
    lab.capture()
    reconnect(engine, moved, forget_keys=True, mix=True, by=None)
    lab.capture()
    assert set(lab.keys) == {("https://engine.invalid", KEY), ("https://elsewhere.invalid", "")}


def test_other_settings_need_a_word_and_show_until_captured_again(lab):
    engine = lab.connect("a")
    lab.capture()
    assert not reconnect(engine, {"key": KEY}, by=None)
    with pytest.raises(WouldMix, match="3 lists"):
        reconnect(engine, {"index": "b"}, by=None)
    assert mixed_lists(lab.study) == []
    reconnect(engine, {"index": "b"}, mix=True, by=None)
    lab.script["b", "lily"] = Refusal("Down")
    lab.capture(scope="missing")
    assert mixed_lists(lab.study) == ["a: 1 of 3 lists was captured with other settings than it has now."]
    lab.script.clear()
    assert lab.capture(scope="missing").total == 1
    assert mixed_lists(lab.study) == []
    lab.rank({("rose", "a"): ["one"]}, fetch=False)
    assert mixed_lists(lab.study) == ["a: 1 of 3 lists was imported, and not captured with its settings."]


def test_a_reworded_query_is_missing_and_named_until_captured_again(lab):
    lab.connect("a"), lab.queries("1984", "null", '"çiçek"')
    lab.capture()
    change_query(lab.study.queries.get(text="rose"), text="briar", by=None)
    assert mixed_lists(lab.study) == ["a: 1 of 6 lists was captured before the query was reworded."]
    lab.asked.clear()
    lab.capture(scope="missing")
    assert (lab.asked, mixed_lists(lab.study)) == ([("a", "briar")], [])


def test_a_greater_depth_outdates_only_the_lists_that_were_cut(lab):
    lab.connect("a")
    lab.script["a", "lily"] = Listing("images", [image_hit("only")])
    lab.script["a", "rose"] = Listing("images", [image_hit("first"), Hit(), Hit()])  # cut, at a gap
    lab.capture()
    set_depth(lab.study, 2, by=None)
    assert mixed_lists(lab.study) == []
    set_depth(lab.study, 5, by=None)
    assert "2 of 3 lists were captured to a lesser depth" in mixed_lists(lab.study)[0]
    lab.script.clear()
    lab.capture(scope="missing")
    assert lab.captured(length=5) == [("a", "rose"), ("a", "tulip")]
