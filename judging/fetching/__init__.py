"""Getting pending documents into the archive: pictures here, and pages by the same loop."""
