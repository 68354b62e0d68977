"""From downloaded bytes to what a judge sees."""

from engines.pictures.errors import NotAPicture
from engines.pictures.previews import THUMBNAIL_SIZE, Preview, preview, render

__all__ = ["THUMBNAIL_SIZE", "NotAPicture", "Preview", "preview", "render"]
