from django.urls import path

from judging.capturing.pages import captures, connecting, engines, runs

urlpatterns = [
    path("engines", engines.engines, name="engines"),
    path("engines/add", connecting.add, name="add-engine"),
    path("engines/<int:engine_id>/settings", connecting.edit, name="engine-settings"),
    path("engines/<int:engine_id>/captures", captures.of_engine, name="engine-captures"),
    path("engines/<int:engine_id>/captures/<int:query_id>", captures.of_query, name="capture-history"),
    path("runs", runs.start, name="start-run"),
    path("runs/<int:run_id>", runs.run, name="run"),
    path("runs/<int:run_id>/stop", runs.stop, name="stop-run"),
    path("runs/<int:run_id>/retry", runs.retry, name="retry-run"),
    path("captures/<int:capture_id>", captures.capture, name="capture"),
    path("captures/<int:capture_id>/reply", captures.reply, name="capture-reply"),
]
