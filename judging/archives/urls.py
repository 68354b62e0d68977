from django.urls import path

from judging.archives import pages

urlpatterns = [
    path("import-archive", pages.import_page, name="import-archive"),
    path("studies/<slug:slug>/archive", pages.download_archive, name="download-archive"),
]
