from django.urls import URLPattern, URLResolver, include, path

from analytics.pages import (
    agreement,
    analyses,
    dashboard,
    quality,
    queries,
    repeats,
    reports,
    sharing,
    tables,
    winners,
)

study_urls: list[URLPattern | URLResolver] = [
    path("dashboard", dashboard.dashboard, name="dashboard"),
    path("analyses/<str:name>", analyses.analysis, name="analysis"),
    path("", include("analytics.diagnostics.urls")),
    path("tables/<slug:table>.<slug:ending>", tables.download, name="table"),
    path("dashboard.csv", tables.download, {"table": "dashboard", "ending": "csv"}, name="dashboard-csv"),
    path("results/features.csv", tables.download, {"table": "features", "ending": "csv"}),
    path("report.html", reports.report, name="report"),
    path("share", sharing.links, name="share"),
    path("share/<int:link_id>/revoke", sharing.revoke, name="revoke-shared"),
    path("dashboard/queries", queries.by_query, name="by-query"),
    path("queries/<int:query_id>", queries.ranked_lists, name="query"),
    path("duplicates/repeats", repeats.repeats, name="repeats"),
    path("agreement", agreement.agreement, name="agreement"),
    path("agreement/pair", agreement.pair, name="judge-pair"),
    path("judges/quality", quality.qualities, name="judge-quality"),
    path("judges/<int:member_id>/quality", quality.one_judge, name="one-judge"),
    path("agreement/winners", winners.winners, name="winners"),
]

urlpatterns = [
    path("studies/<slug:slug>/", include(study_urls)),
    path("shared/<str:secret>", sharing.shared, name="shared"),
]
