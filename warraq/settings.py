"""Settings. All that differs between installations comes from the environment: see docs/running.md."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import dj_email_url
import django_stubs_ext
import drf_spectacular_sidecar
from django.utils.csp import CSP

import handwriting
from handwriting import training
from warraq.environment import data_folder, secret_key

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent  # a wheel holds them inside the package

DATA = data_folder()
SECRET_KEY = os.environ.get("WARRAQ_SECRET_KEY") or secret_key(DATA)
REDIS_URL = os.environ.get("REDIS_URL", "")
PUBLIC_URL = os.environ.get("WARRAQ_URL", "").rstrip("/")
DEMO_LOGINS: list[tuple[str, str]] = []  # `warraq demo` fills this in, for the sign-in page
DEBUG = False

if url := os.environ.get("DATABASE_URL"):
    _database = dict(dj_database_url.parse(url, conn_max_age=60, conn_health_checks=True))
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA / "warraq.sqlite3", "CONN_MAX_AGE": 60}
if _database["ENGINE"] == "django.db.backends.sqlite3":
    # SQLite ignores row locks, so each transaction takes the one write lock at its start, and waits for it.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DATABASES = {"default": _database}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_filters",
    "rest_framework",
    "drf_spectacular",
    "collection.core",
    "collection.campaigns",
    "collection.scribes",
    "collection.kits",
    "collection.intake",
    "collection.pay",
    "annotation.truth",
    "annotation.review",
    "annotation.releases",
    "warraq.oversight",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "collection.core.middleware.CompressText",
    "collection.core.middleware.keep_private",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "warraq.urls"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "collection.core.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "warraq.oversight.menu.menu",
            ],
        },
    }
]

AUTH_USER_MODEL = "core.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:")
SECURE_HSTS_SECONDS = 30 * 24 * 3600 * SECURE_SSL_REDIRECT
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
PASSWORD_RESET_TIMEOUT = 24 * 3600

EMAIL_URL = os.environ.get("WARRAQ_EMAIL_URL", "")
_mail = dj_email_url.parse(EMAIL_URL or "smtp:")  # without the setting, nothing is sent
MAILERS = {
    "default": {
        "BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "OPTIONS": {
            "host": _mail["EMAIL_HOST"],
            "port": _mail["EMAIL_PORT"],
            "username": _mail["EMAIL_HOST_USER"],
            "password": _mail["EMAIL_HOST_PASSWORD"],
            "use_tls": _mail["EMAIL_USE_TLS"],
            "use_ssl": _mail["EMAIL_USE_SSL"],
            "timeout": 30,
        },
    }
}
DEFAULT_FROM_EMAIL = os.environ.get("WARRAQ_EMAIL_FROM") or f"warraq@{urlsplit(PUBLIC_URL).hostname or 'localhost'}"
ADAPTATION_STEPS = training.ADAPTATION_STEPS
BASELINE_STEPS = training.RECOGNISER_STEPS
DAILY_JOBS = ["kits.chase", "core.tidy", "pay.tidy"]
SLOW_JOBS = {
    "campaigns.read",
    "campaigns.save",
    "core.tidy",
    "pay.spreadsheet",
    "truth.adapt",
    "releases.pages",
    "releases.build",
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ar", "العربية")]
LOCALE_PATHS = [PACKAGE / "locale"]
FORMAT_MODULE_PATH = "warraq.formats"
TIME_ZONE = os.environ.get("WARRAQ_TIME_ZONE") or "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [
    ASSETS / "static",
    ("fonts", Path(handwriting.__file__).parent / "text" / "typefaces"),
    Path(drf_spectacular_sidecar.__file__).parent / "static",
]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
WHITENOISE_USE_FINDERS = True  # so that there is no step to collect them
WHITENOISE_MAX_AGE = 3600

MEDIA_ROOT = DATA / "files"
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "collection.core.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := os.environ.get("WARRAQ_S3_BUCKET"):  # its address and keys are in the AWS_ variables
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": bucket, "max_memory_size": 50_000_000},
    }
MAX_UPLOAD_BYTES = 4_000_000_000  # a request: 200 pages at 600 dpi grey, poorly compressed
DATA_UPLOAD_MAX_NUMBER_FILES = 500

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "collection.core.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "collection.core.rest.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,  # the schema describes the endpoints, so OPTIONS does not
    "DEFAULT_THROTTLE_CLASSES": [
        "rest_framework.throttling.AnonRateThrottle",
        "rest_framework.throttling.UserRateThrottle",
    ],
    "DEFAULT_THROTTLE_RATES": {"anon": "300/minute", "user": "6000/minute"},
    "NUM_PROXIES": 0,
    "EXCEPTION_HANDLER": "collection.core.rest.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Warraq",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # Without the usual hook, choices stay with their fields: many a `state` would share one name.
    "POSTPROCESSING_HOOKS": ["collection.core.schema.finish"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "docExpansion": "none", "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
