"""For `gunicorn wsgi:app` and `flask db upgrade`."""

import os
import sys

from app.edges.web import create_app
from app.errors import SetupError
from app.workflows.migrations import offer_migrations

try:
    app = create_app()
    offer_migrations(app)
except SetupError as error:
    print(error, file=sys.stderr)
    sys.exit(os.EX_CONFIG)
