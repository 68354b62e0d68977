import hashlib

import pytest

from engines.archive import Archive
from engines.pictures import preview
from tests.cast import picture


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: bytes(len(data))])
def test_a_file_that_a_crash_left_damaged_is_written_again(tmp_path, damage):
    archive, data = Archive(tmp_path), picture(1)
    sha256 = archive.add(data)
    assert sha256 == hashlib.sha256(data).hexdigest()
    (file,) = tmp_path.glob("originals/*/*")
    file.write_bytes(damage(data))
    archive.add(data)
    archive.sync()
    assert (archive.read(sha256), list(tmp_path.glob("originals/*/*"))) == (data, [file])


def test_a_missing_or_torn_thumbnail_is_made_again(tmp_path):
    archive, thumbnail = Archive(tmp_path), preview(picture(1)).thumbnail
    sha256 = archive.add(picture(1))
    assert archive.thumbnail(sha256) == thumbnail
    archive.add_thumbnail(sha256, thumbnail[:50])
    assert archive.thumbnail(sha256) == thumbnail
