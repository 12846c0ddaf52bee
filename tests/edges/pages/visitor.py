"""Uses the pages by plain HTTP, as a browser without scripts would."""

import html
import importlib
import re

import requests
from flask import Flask

STAFF_PASSWORD = "correct horse battery"


class Visitor:
    def __init__(self, url):
        self.url, self.link_url, self.home, self.token = url, url, url, None
        self.http = requests.Session()
        self.http.trust_env = False

    def _request(self, method, path, **options):
        if path.startswith(("/enter", "/assets/")):
            base = self.url
        else:
            base = (
                self.link_url
                if path.startswith(("/subscriptions/", "/partners/", "/sign-out", "/state"))
                else self.home
            )
        response = self.http.request(method, base + path, timeout=60, **options)
        if found := re.search(r'name="csrf_token" value="([^"]+)"', response.text):
            self.token = found[1]
        return response

    def get(self, path="/", **query):
        return self._request("GET", path, params=query)

    def post(self, path, **fields):
        return self._request("POST", path, data={"csrf_token": self.token} | fields)

    def read(self, path="/", **query):
        """A page that must open, with its escapes undone."""
        response = self.get(path, **query)
        assert response.status_code == 200, response.text
        return html.unescape(response.text)

    def sign_in(self, password, email=""):
        self.get("/sign-in")
        return self.post("/sign-in", email=email, password=password)

    def accept(self, invite_url, password=STAFF_PASSWORD):
        path = "/invitation" + invite_url.partition("/invitation")[2]
        self.get(path)
        return self.post(path, password=password)

    def is_signed_in(self):
        return "/sign-in" not in self.get().url

    def enter(self, link):
        """From here on, every path is under this link. One that names no subscription or partner is its owner's."""
        response = self.get("/enter", token=link.partition("token=")[2])
        if found := re.match(r"(.*)/(subscriptions|partners)/[^/]+", response.url):
            self.home, self.link_url = found[0], found[1]
        return response

    def close(self):
        self.http.close()


def value_of(response, field):
    return html.unescape(re.search(rf'(?:id|name)="{field}"[^>]*? value="([^"]*)"', response.text)[1])


def error_beside(response, field):
    found = re.search(rf'id="{re.escape(field)}-error">([^<]*)', response.text)
    return html.unescape(found[1]) if found else ""


def routes_of(area):
    """Each (method, rule) that an area's package serves, without its prefix or the portal's link."""
    app = Flask(__name__)
    importlib.import_module(f"app.edges.{area}").register(app)
    return {
        (method, rule.rule.removeprefix(f"/{area}").removeprefix("/<link:link>"))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.endpoint.startswith(f"{area}.") and not rule.endpoint.endswith((".asset", ".unknown"))
    }
