from django.urls import path

from analytics.diagnostics import errands

urlpatterns = [
    path("analyses/source-words/archive", errands.archive_sources, name="archive-sources"),
    path("analyses/page-images/ask", errands.ask_page_images, name="ask-page-images"),
]
