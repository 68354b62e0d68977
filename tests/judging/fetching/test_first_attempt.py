import pytest

from judging.fetching.pending import first_attempt

FILES = "https://upload.wikimedia.org/wikipedia/commons"


@pytest.mark.parametrize(
    ("thumbnail", "source"),
    [
        (f"{FILES}/thumb/4/4d/Cat.jpg/960px-Cat.jpg", "thumbnail"),
        ("https://thumb.wikimedia.org/thumb/4/4d/Cat.tif/lossy-page1-960px-Cat.tif.jpg", "thumbnail"),
        (f"{FILES}/thumb/4/4d/Cat.jpg/250px-Cat.jpg", "original"),
        ("https://example.org/960px-Cat.jpg", "original"),
    ],
)
def test_only_a_large_rendering_by_wikimedia_is_taken_before_the_original(thumbnail, source):
    assert first_attempt(f"{FILES}/4/4d/Cat.jpg", thumbnail, "")[0] == source
