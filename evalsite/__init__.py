"""Putting it together: settings, URLs, the Celery app, the command and the demo."""
