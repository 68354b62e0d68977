"""A worker's share of the capture runs."""


def is_due() -> bool:
    return False


def work_on_due() -> None:
    pass
