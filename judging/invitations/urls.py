from django.urls import include, path

from judging.invitations import entrance, pages

link_urls = [
    path("links", pages.links, name="open-links"),
    path("links/participants", pages.participants, name="participants"),
    path("links/<int:invitation_id>", pages.link, name="open-link"),
    path("links/<int:invitation_id>/participants", pages.participants, name="participants"),
]

urlpatterns = [
    path("enter/<str:secret>", entrance.enter, name="enter"),
    path("studies/<slug:slug>/judges/", include(link_urls)),
]
