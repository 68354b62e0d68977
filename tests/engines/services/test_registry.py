from engines.services import adapters, read_reply
from tests.engines.services.asked import ADAPTERS, titles, with_asker

PLUG_IN = """
from engines.listing import Hit, Listing
from engines.services.adapter import Adapter

async def search(asker, values, query, depth):
    return Listing("images", [Hit(title=query)])

MUSEUM = Adapter("museum", "Museum", "images", search, read=lambda reply: reply["no such key"])
NAMESAKE = [Adapter("brave", "Not Brave", "images", search)]
"""
ENTRY_POINTS = """
[evalsite.engines]
missing = no_such_module:ADAPTER
quitter = quitting_plug_in:ADAPTER
mistyped = museum_plug_in:search
namesake = museum_plug_in:NAMESAKE
museum = museum_plug_in:MUSEUM
"""


def test_an_installed_plug_in_is_found_among_broken_ones(tmp_path, monkeypatch, caplog):
    (tmp_path / "museum_plug_in.py").write_text(PLUG_IN)
    (tmp_path / "quitting_plug_in.py").write_text("raise SystemExit('no licence')")
    record = tmp_path / "museum-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: museum\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)

    found = adapters()

    assert list(found) == [*ADAPTERS, "museum"]
    assert found["brave"] is ADAPTERS["brave"]
    assert [message.split()[3] for message in caplog.messages] == [
        "missing",
        "quitter",
        "mistyped",
        "namesake",
    ]
    assert titles(with_asker(lambda asker: asker.search(found["museum"], {}, "vase", 5))) == ["vase"]
    assert read_reply(b'{"response": {"numFound": 0, "docs": []}, "responseHeader": {}}').hits == []
