"""Results that someone saved: an engine's page, a service's reply, or the bookmarklet's file."""

from engines.saved.failures import Blocked, UnknownLayout
from engines.saved.files import MAX_BYTES, form_of, read_saved
from engines.saved.reading import NEXT_PAGE, read_page

__all__ = ["MAX_BYTES", "NEXT_PAGE", "Blocked", "UnknownLayout", "form_of", "read_page", "read_saved"]
