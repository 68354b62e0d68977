from django.urls import path

from judging.design.pages import cells, features, patterns, popularity, screen

urlpatterns = [
    path("queries/patterns", patterns.patterns, name="patterns"),
    path("queries/popularity", popularity.popularity, name="popularity"),
    path("queries/screen", screen.screen, name="screen"),
    path("queries/cells", cells.cells, name="cells"),
    path("results/features", features.features, name="features"),
]
