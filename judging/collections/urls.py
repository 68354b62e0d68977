from django.urls import path

from judging.collections import pages

urlpatterns = [path("collections/add", pages.add, name="add-collection")]
