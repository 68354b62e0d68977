"""Each analysis is a module with `Options`, a `Scope`, and `find(study, options) -> Findings`.

`find` raises Refusal, with what to do next, where there is nothing to analyse. One whose options can
reach beyond the study also has `check_access(request, options)`.
"""

from importlib import import_module
from types import ModuleType
from typing import Any

ANALYSES = {
    "measures": "Measures",
    "compare": "Compare engines",
    "facets": "Compare facets",
    "over-time": "Over time",
    "beside": "Images and documents",
    "source-words": "Query words",
    "page-images": "Images on the page",
    "reasons": "Reasons",
    "known-item": "Known items",
    "how-many": "How many relevant",
}


def load(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name.replace('-', '_')}")


def check_access(request: Any, options: object) -> None:
    """Call wherever options are built from a request. The command line may reach any study."""
    if check := getattr(import_module(type(options).__module__), "check_access", None):
        check(request, options)
