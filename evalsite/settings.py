"""One set of production settings, steered by the environment."""

from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ

from engines.refusal import Refusal
from evalsite.home import open_home, secret_key

env = environ.Env()

HOME = open_home()
ARCHIVE_ROOT = HOME / "archive"
FETCH_ALLOW = [entry.strip() for entry in env.list("EVALSITE_FETCH_ALLOW", default=[]) if entry.strip()]
PUBLIC_URL = env.str("EVALSITE_URL", default="").rstrip("/")
REDIS_URL = env.str("REDIS_URL", default="")
CELERY_APP = "evalsite.celery.app"  # loaded on first use: most commands never queue anything

DEBUG = False
SECRET_KEY = env.str("EVALSITE_SECRET_KEY", default="") or secret_key(HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("EVALSITE_HOSTS", default=[])]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    ALLOWED_HOSTS.append(_public.hostname or "")
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
SESSION_ENGINE = "evalsite.sessions"
SESSION_COOKIE_NAME = "evalsite_session"
SESSION_COOKIE_AGE = 90 * 24 * 3600
CSRF_COOKIE_NAME = "evalsite_csrf"

_database_url = env.str("DATABASE_URL", default="")
if _database_url and not _database_url.startswith(("postgres://", "postgresql://", "sqlite://")):
    raise Refusal("DATABASE_URL should look like postgres://user:password@host:5432/database.")
_database = (
    env.db_url_config(_database_url)
    if _database_url
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "evalsite.sqlite3"}
)
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-8000; "
            "PRAGMA wal_autocheckpoint=8000"  # saves dirty the same pages, so copy them seldom
        ),
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "judging",
    "analytics",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "evalsite.middleware.content_security_policy",
    "evalsite.middleware.refuse_nul",
    "evalsite.middleware.trust_busy_connection",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "judging.access.SignInMiddleware",
]
ROOT_URLCONF = "evalsite.urls"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "studies"
LOGOUT_REDIRECT_URL = "sign-in"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 3600  # how long the owner's sign-in link lasts

# The wheel carries templates and static files inside this package; a checkout has them beside it.
_package = Path(__file__).parent
_pages = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_pages / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]
_plotly = Path(find_spec("plotly").origin).parent  # type: ignore[union-attr,arg-type]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_pages / "static", ("plotly", _plotly / "package_data")]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0  # names carry no version, so browsers must revalidate to notice an upgrade

TIME_ZONE = "UTC"
USE_I18N = False
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Below ERROR this logger writes each refused address, and a sign-in link is one.
    "loggers": {"django.request": {"level": "ERROR"}},
}
