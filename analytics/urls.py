from django.urls import include, path

from analytics.pages import agreement, dashboard, queries, repeats

study_urls = [
    path("dashboard", dashboard.dashboard, name="dashboard"),
    path("dashboard.csv", dashboard.download, name="dashboard-csv"),
    path("dashboard/queries", queries.by_query, name="by-query"),
    path("queries/<int:query_id>", queries.ranked_lists, name="query"),
    path("duplicates/repeats", repeats.repeats, name="repeats"),
    path("agreement", agreement.agreement, name="agreement"),
]

urlpatterns = [path("studies/<slug:slug>/", include(study_urls))]
