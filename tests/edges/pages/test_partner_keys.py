"""Making and revoking a partner's keys in the console."""

import pytest

from tests.edges.pages.visitor import error_beside, value_of
from tests.support.site import path_of

pytestmark = pytest.mark.in_process


@pytest.mark.parametrize("kind", ["partners", "subscriptions"])
def test_the_console_makes_a_key_shows_it_once_and_revokes_it(site, operator, kind):
    owner = site.add_partner() if kind == "partners" else site.subscribe("http://127.0.0.1:9/hooks")
    tab = f"/{kind}/{owner['id']}/keys"
    assert tab in operator.read(f"/{kind}/{owner['id']}")
    assert error_beside(operator.post(tab, name="Late", expires_at="2020-01-01T00:00"), "expires_at")
    key = value_of(operator.post(tab, name="Reports", expires_at="", read_only="true"), "secret")
    headers = {"Authorization": f"Bearer {key}"}
    site.call("GET", "/partner-api/endpoints", headers=headers)
    page = operator.read(tab)
    assert ("It can only read." in page, "Last used" in page, key in page) == (True, True, False)
    operator.post(f"{tab}/{site.get(path_of(owner) + '/keys')['data'][0]['id']}/revoke")
    site.call("GET", "/partner-api/endpoints", headers=headers, expect=401)
