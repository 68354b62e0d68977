from django.urls import path

from judging.saved import pages

urlpatterns = [path("saved-pages", pages.saved_pages, name="saved-pages")]
