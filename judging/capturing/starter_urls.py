from django.urls import path

from judging.capturing.pages import engines

urlpatterns = [path("starter", engines.starter, name="starter")]
