"""The site's settings, kept away from any real collection. WARRAQ_TEST_DATABASE_URL runs the tests on PostgreSQL."""

import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="warraq-test-")
os.environ["WARRAQ_DATA"] = _data.name
for _name in ("DATABASE_URL", "REDIS_URL", "WARRAQ_URL"):
    os.environ.pop(_name, None)
if "WARRAQ_TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["WARRAQ_TEST_DATABASE_URL"]

from warraq.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
