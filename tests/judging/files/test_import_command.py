import pytest

from analytics.models import PackedLabels
from evalsite.cli import importing

pytestmark = pytest.mark.django_db


def test_a_large_import_leaves_its_labels_ready(bench, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "LARGE", 2)
    packed = []
    for number, run in enumerate(["1 Q0 a 1 2 s\n1 Q0 b 2 1 s\n", "2 Q0 a 1 1 s\n"]):
        (path := tmp_path / f"{number}.run").write_text(run)
        importing.import_.main([bench.study.slug, str(path)], standalone_mode=False)
        packed.append(PackedLabels.objects.count())
    assert packed == [0, 2]
