from django.urls import path

from judging.diagnostics import views

urlpatterns = [
    path("targets", views.all_targets, name="targets"),
    path("queries/<int:query_id>/target", views.one_target, name="target"),
    path("queries/<int:query_id>/target/<str:size>", views.picture, name="target-picture"),
]
