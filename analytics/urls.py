from django.urls import include, path

from analytics.pages import agreement, analyses, dashboard, quality, queries, repeats, winners

study_urls = [
    path("dashboard", dashboard.dashboard, name="dashboard"),
    path("analyses/<str:name>", analyses.analysis, name="analysis"),
    path("dashboard.csv", dashboard.download, name="dashboard-csv"),
    path("dashboard/queries", queries.by_query, name="by-query"),
    path("queries/<int:query_id>", queries.ranked_lists, name="query"),
    path("duplicates/repeats", repeats.repeats, name="repeats"),
    path("agreement", agreement.agreement, name="agreement"),
    path("agreement/pair", agreement.pair, name="judge-pair"),
    path("judges/quality", quality.qualities, name="judge-quality"),
    path("judges/<int:member_id>/quality", quality.one_judge, name="one-judge"),
    path("agreement/winners", winners.winners, name="winners"),
]

urlpatterns = [path("studies/<slug:slug>/", include(study_urls))]
