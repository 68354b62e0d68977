"""A worker's share of the pages to archive."""


def is_due() -> bool:
    return False


def work_on_due() -> None:
    pass
