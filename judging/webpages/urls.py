from django.urls import path

from judging.webpages import views

urlpatterns = [
    path("results/pages", views.web_pages, name="web-pages"),
    path("results/pages/retry", views.retry, name="retry-pages"),
    path("pages/<int:document_id>/copy", views.copy, name="page-copy"),
    path("pages/<int:document_id>/upload", views.supply, name="supply-page"),
]
