"""Templates: studies that are set up to repeat a published protocol."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from judging.design.features import USUAL_FEATURES, add_features
from judging.design.screen import start_screen
from judging.models import Study
from judging.scales import NAMED_SCALES
from judging.studies import create_study

THESIS_GUIDELINES = """\
An image is relevant if it shows the very thing that the query names. Judge what you see, not its quality.

People: that person can be recognised in it, alone or with others. A namesake is not relevant.
Plants: that plant, or a part of it such as its fruit, seed or root. A similar species is not relevant.
Book covers: the cover of that book, in any edition. The author, or another of their books, is not relevant.
Logos: that organisation's logo, present or past. A product on which it cannot be made out is not relevant.

Grade each copy of an image alike. If an image is not relevant, a reason tag helps to explain why it came up.
If you cannot tell, answer “Cannot judge” and do not guess.

Ambiguity screen: say whether each web page is about the person or thing that the query means."""

WEB_GUIDELINES = """\
You grade each query's snippets first, and then its pages.

Snippets: go only by the title and text that you are shown.
Seems relevant: you would expect the page to answer the query.
Seems partly relevant: it may answer some of it.
Seems irrelevant: it appears to be about something else.

Pages: go by the page itself, whatever its snippet promised.
Relevant: it answers the query.
Partly relevant: it answers some of the query, or touches on it in passing.
Only a link to it: it does not answer the query, but links to a page that would.
Not relevant: none of these.

If a page cannot be read, answer “Cannot judge” and do not guess."""


@dataclass(frozen=True)
class Template:
    label: str
    settings: dict[str, Any]
    screen: bool = False
    features: tuple[str, ...] = ()


TEMPLATES = {
    "thesis": Template(
        "Images by topic and popularity (Karapınar, 2015): people, plants, book covers and logos, "
        "ten queries in each cell, an ambiguity screen, and the top 100 judged relevant or not",
        {
            "scale": NAMED_SCALES["binary"],
            "kind": Study.Kind.IMAGES,
            "depth": 100,
            "cell_target": 10,
            "patterns": [
                ["people", "{name}"],
                ["plants", "{name}"],
                ["book covers", "{title} by {author}"],
                ["logos", "{name} logo"],
            ],
            "reasons": [
                "Another person",
                "Another plant",
                "Another book",
                "The author",
                "Another logo",
                "A product",
                "Only text",
                "Something else",
            ],
            "guidelines": THESIS_GUIDELINES,
        },
        screen=True,
        features=USUAL_FEATURES,
    ),
    "graded-web": Template(
        "Graded web results (Balabantaray, Swain and Sahoo): twenty queries, "
        "with the top 10 graded by snippet and then by page",
        {
            "scale": NAMED_SCALES["graded"],
            "kind": Study.Kind.DOCUMENTS,
            "depth": 10,
            "query_target": 20,
            "guidelines": WEB_GUIDELINES,
        },
    ),
}


@transaction.atomic
def create_from_template(name: str, **settings: Any) -> Study:
    """`settings` are those of `create_study`, and outrank the template's."""
    template = TEMPLATES[name]
    study = create_study(**template.settings | settings)
    if template.screen:
        start_screen(study, by=None)
    add_features(study, template.features, by=None)
    return study
