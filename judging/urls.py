from django.contrib.auth.views import LogoutView
from django.urls import include, path

from judging.grids import views as grids
from judging.pages import (
    duplicates,
    files,
    gold,
    judges,
    queries,
    references,
    remarks,
    results,
    scale,
    signin,
    studies,
)

study_urls = [
    path("", studies.home, name="study"),
    path("settings", studies.settings, name="settings"),
    path("settings/scale", scale.scale, name="scale"),
    path("settings/scale/<int:question_id>/judgements", scale.earlier_judgements, name="earlier-judgements"),
    path("queries", queries.queries, name="queries"),
    path("queries/<int:query_id>/edit", queries.edit, name="edit-query"),
    path("queries/<int:query_id>/references", references.upload, name="add-references"),
    path("references", references.upload_many, name="match-references"),
    path("references/<int:reference_id>/remove", references.remove, name="remove-reference"),
    path("references/<int:reference_id>/picture/<str:size>", references.picture, name="reference-picture"),
    path("results", results.results, name="results"),
    path("results/retry", results.retry, name="retry"),
    path("engines/<int:engine_id>/remove", results.remove, name="remove-engine"),
    path("pictures/<int:document_id>/<str:size>", results.picture, name="picture"),
    path("documents/<int:document_id>/upload", results.supply, name="supply-picture"),
    path("duplicates", duplicates.similar, name="duplicates"),
    path("duplicates/groups", duplicates.groups, name="groups"),
    path("duplicates/by-query", duplicates.pool, name="pool"),
    path("duplicates/placeholders", duplicates.placeholders, name="placeholders"),
    path("judges", judges.judges, name="judges"),
    path("judges/<int:member_id>", judges.change, name="change-judge"),
    path("judges/gold", gold.gold, name="gold"),
    path("judges/notes", remarks.notes, name="notes"),
    path("documents/<int:document_id>/lift-flag", remarks.lift, name="lift-flag"),
    path("files", files.files, name="files"),
    path("export/<str:what>", files.export, name="export"),
    path("judge", grids.judge, name="judge"),
]

urlpatterns = [
    path("", studies.studies, name="studies"),
    path("new", studies.new, name="new-study"),
    path("sign-in", signin.SignIn.as_view(), name="sign-in"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    path("account", signin.account, name="account"),
    path("join/<str:secret>", signin.join, name="join"),
    path("owner/<str:token>", signin.owner_link, name="owner-link"),
    path("grids/<str:key>/<int:position>/<str:size>", grids.picture, name="grid-picture"),
    path("grids/<str:key>/references/<int:reference_id>/<str:size>", grids.reference, name="grid-reference"),
    path("", include("judging.invitations.urls")),
    path("studies/<slug:slug>/", include(study_urls)),
]
