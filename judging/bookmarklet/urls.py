from django.urls import path

from judging.bookmarklet import checklist, receiving

urlpatterns = [
    path("browser/checklist", checklist.checklist, name="checklist"),
    path("browser/receive", receiving.receive, name="receive-snapshot"),
]
