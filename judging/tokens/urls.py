from django.urls import path

from judging.tokens import pages

urlpatterns = [
    path("tokens", pages.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke", pages.revoke, name="revoke-token"),
]
