"""A stand-in for an operator's own product, which `hooklane demo` serves: a settings page that frames the portal."""

import logging
import threading
from typing import Any

import requests
from flask import Flask, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from werkzeug.serving import make_server

from app.edges.embedded.ports import LOOPBACK

_TENANTS = {"f-1": "Corner Bakery", "f-2": "Harbour Grill"}


class SampleHost:
    """It listens from the start, because Hooklane must be told its origin. It serves once `start` is called."""

    def __init__(self) -> None:
        self._app = Flask(__name__)
        self._app.add_url_rule("/", view_func=self._show_page, defaults={"tenant": next(iter(_TENANTS))})
        self._app.add_url_rule("/tenants/<tenant>", "tenant", self._show_page)
        self._app.add_url_rule("/tenants/<tenant>/portal", "portal", self._open_portal)
        self._server = make_server(LOOPBACK, 0, self._app, threaded=True)
        self._thread = threading.Thread(target=self._server.serve_forever, daemon=True)
        self.url = f"http://{LOOPBACK}:{self._server.server_port}"

    def start(self, hooklane_url: str, key: str) -> None:
        self._hooklane_url, self._key = hooklane_url, key
        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        self._thread.start()

    def close(self) -> None:
        if self._thread.is_alive():
            self._server.shutdown()
        self._server.server_close()

    def _call(self, method: str, path: str, body: dict[str, Any]) -> dict[str, str]:
        with requests.Session() as api:
            api.trust_env, api.headers["X-Service-Token"] = False, self._key
            response = api.request(method, f"{self._hooklane_url}/internal{path}", json=body, timeout=30)
        response.raise_for_status()
        return dict(response.json())

    def _show_page(self, tenant: str) -> str:
        return render_template("sample_host.html", tenants=_TENANTS, tenant=tenant, portal_url=self._hooklane_url)

    def _open_portal(self, tenant: str) -> ResponseReturnValue:
        """A real product would take the tenant and the user from its own session."""
        name = _TENANTS.get(tenant) or abort(404)
        grant = {"name": name, "franchise_ids": [tenant], "allowed_events": ["order.*"]}
        partner = self._call("PUT", f"/partners/external/{tenant}", grant)
        return_url = url_for("portal", tenant=tenant, _external=True)
        options = {"expires_in_seconds": "1h", "user": "demo", "return_url": return_url}
        return redirect(self._call("POST", f"/partners/{partner['id']}/portal-link", options)["url"])
