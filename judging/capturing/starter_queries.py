"""The starter study's queries: three topics by two levels of popularity, three in each cell."""

GUIDELINES = """\
An image is relevant if it shows the very thing that the query names, clearly enough to recognise it. \
Each query has a description of what to look for.

Relevant: a photograph, a faithful drawing or a museum specimen; a part or a detail, if you can tell what it \
belongs to; the inside of a building.

Not relevant: another species or another building, however alike; something that only shares the name, such \
as a product, a street or a ship; a map, a chart, a logo or a page of text; a view in which the thing is too \
small to make out.

Judge each image by itself, and not by its quality. If you cannot tell, answer "cannot judge"."""

NOTE = "The starter queries’ popularity is an estimate of how well known each is, not a measured hit count."

# By topic and popularity: each query's text, and what counts as relevant.
QUERIES = {
    ("animals", "popular"): {
        "red fox": "Vulpes vulpes: a rust-red fox with dark legs and a white-tipped tail, or its cubs.",
        "emperor penguin": "The largest penguin, with pale yellow ear patches. Not the king penguin.",
        "giant panda": "The black and white bear. Not the red panda, and not a toy.",
    },
    ("animals", "less popular"): {
        "saiga antelope": "A sandy-coloured steppe antelope with a swollen, drooping nose.",
        "shoebill": "A tall grey African wading bird with a huge bill shaped like a clog.",
        "leafy seadragon": "A seahorse-like fish covered in leaf-shaped lobes. The weedy seadragon has few.",
    },
    ("plants", "popular"): {
        "sunflower": "Helianthus annuus: the plant, its large yellow flower head, or a field of them.",
        "saguaro cactus": "The tall, ribbed column cactus of the Sonoran Desert, often with upturned arms.",
        "venus flytrap": "A small plant whose leaves end in hinged traps fringed with teeth.",
    },
    ("plants", "less popular"): {
        "welwitschia": "A Namib Desert plant: a low woody stump with long, split, trailing leaves.",
        "jade vine": "A tropical climber with hanging clusters of turquoise, claw-shaped flowers.",
        "ghost pipe plant": "Monotropa uniflora: waxy white stems, each with one nodding flower.",
    },
    ("landmarks", "popular"): {
        "Eiffel Tower": "The iron lattice tower in Paris. Not a replica, or only the view from it.",
        "Taj Mahal": "The white marble mausoleum in Agra, with its dome and four minarets. Not the hotel.",
        "Golden Gate Bridge": "The orange-red suspension bridge at San Francisco, with its two towers.",
    },
    ("landmarks", "less popular"): {
        "Sumela Monastery": "The monastery built into a sheer cliff near Trabzon, Turkey, or its frescoes.",
        "Chand Baori": "The deep stepwell at Abhaneri, India, with criss-crossing stairs on three sides.",
        "Borgund Stave Church": "The dark wooden church in Norway, with tiered roofs and dragon heads.",
    },
}
