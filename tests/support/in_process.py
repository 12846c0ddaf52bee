"""The Flask app inside the tests' own process, for what needs the database but no worker."""

import logging
import os
import threading
from contextlib import contextmanager
from unittest.mock import patch

from werkzeug.serving import make_server

from app.edges.embedded.ports import LOOPBACK
from app.edges.web import create_app
from app.foundation.settings import get_settings


@contextmanager
def serving_in_process(site):
    """A process reads its settings once, so this can serve only one site in a run."""
    get_settings.cache_clear()
    with patch.dict(os.environ, site.env(), clear=True):
        app = create_app()
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    server = make_server(LOOPBACK, 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    site.url = f"http://{LOOPBACK}:{server.server_port}"
    try:
        yield site
    finally:
        server.shutdown()
        server.server_close()
