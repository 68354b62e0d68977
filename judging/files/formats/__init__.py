"""Files of other formats than delimited text, each turned into tables."""

from typing import TYPE_CHECKING

from judging.files.sources import Source
from judging.files.tables import Table

if TYPE_CHECKING:
    from judging.files.importing import Options


def read_tables(source: Source, options: "Options") -> list[Table] | None:
    """None for a file of none of these formats, such as delimited text or a search service's reply."""
    return None
