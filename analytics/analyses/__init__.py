"""Each analysis is a module with `Options`, a `Scope`, and `find(study, options) -> Findings`.

`find` raises Refusal, with what to do next, where there is nothing to analyse.
"""

from importlib import import_module
from types import ModuleType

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
