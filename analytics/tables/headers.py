from collections.abc import Sequence


def own_names(wanted: Sequence[str], taken: Sequence[str], prefix: str) -> list[str]:
    """Names for columns that the researcher named, and that may clash with ours or with each other."""
    names: list[str] = []
    for wish in wanted:
        name = wish
        while name in taken or name in names or (name != wish and name in wanted):
            name = f"{prefix}_{name}"
        names.append(name)
    return names
