"""Serves a shop's admin from a database, at a port, with so many more products.

It prints Django's version and the port when ready.
"""

import logging
import os
import sys
from datetime import date, timedelta

import django
from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.urls import path

CONTRIB = "django.contrib."
settings.configure(
    SECRET_KEY=os.environ["ADMIN_PASSWORD"],
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    PASSWORD_HASHERS=[CONTRIB + "auth.hashers.MD5PasswordHasher"],  # the others are slow by design
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1]}},
    INSTALLED_APPS=["shop", *(CONTRIB + app for app in ["admin", "auth", "contenttypes", "sessions", "messages"])],
    MIDDLEWARE=[
        CONTRIB + "sessions.middleware.SessionMiddleware",
        CONTRIB + "auth.middleware.AuthenticationMiddleware",
        CONTRIB + "messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [
            "django.template.context_processors.request",
            CONTRIB + "auth.context_processors.auth",
            CONTRIB + "messages.context_processors.messages",
        ]},
    }],
)
application = StaticFilesHandler(get_wsgi_application())
urlpatterns = [path("admin/", admin.site.urls)]
logging.disable(logging.WARNING)

call_command("migrate", run_syncdb=True, verbosity=0)
users, suppliers, products = (apps.get_model(name).objects for name in ["auth.User", "shop.Supplier", "shop.Product"])
if not users.exists():
    users.create_superuser("robot", password=os.environ["ADMIN_PASSWORD"])
    suppliers.bulk_create(suppliers.model(name=f"Works {number}") for number in range(1, 61))
    for name in ["Train 7", "Train 70", "Glass train", "Rake & hoe"]:
        products.create(name=name, price=10, supplier=suppliers.get(name="Works 1"))
    products.bulk_create(
        products.model(
            name=f"Kettle {n}",
            price=3 * n,
            cost=f"{7 * n}.25",
            added=date(2023, 1, 1) + timedelta(days=3 * n),
            active=n % 3 > 0,
            code=f"{41 * n:05}",
            supplier_id=1 + n % 60,
        )
        for n in range(int(sys.argv[3]))
    )

server = ThreadedWSGIServer(("127.0.0.1", int(sys.argv[2])), WSGIRequestHandler)
server.set_app(application)
print(django.__version__, server.server_port, flush=True)
server.serve_forever()
