"""A client of the partner's API."""

from tests.support.site import path_of, unique


class PartnerClient:
    """It makes a key for `owner`, a partner or a subscription. Paths are relative to /partner-api."""

    def __init__(self, site, owner, **fields):
        self.site, self.keys_path = site, f"{path_of(owner)}/keys"
        self.key = site.post(self.keys_path, {"name": unique("key")} | fields, expect=201)
        self.headers = {"X-Service-Token": None, "Authorization": f"Bearer {self.key['key']}"}

    def request(self, method, path, body=None, **options):
        return self.site.request(method, f"/partner-api{path}", body, headers=self.headers, **options)

    def call(self, method, path, body=None, **options):
        return self.site.call(method, f"/partner-api{path}", body, headers=self.headers, **options)

    def get(self, path, **query):
        return self.call("GET", path, params=query)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def revoke(self):
        self.site.call("DELETE", f"{self.keys_path}/{self.key['id']}", expect=204)
