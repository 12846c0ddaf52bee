"""What each role may do, on every route."""

import re

import pytest

from tests.edges.pages.roles import closed_routes, every_route, is_allowed

pytestmark = pytest.mark.in_process


def test_every_route_declares_a_right():
    routes = every_route()
    assert len(routes) > 200
    assert [route for route, right in routes.items() if right is None] == []


@pytest.mark.parametrize("role", ["viewer", "support", "admin", "publisher", "integrator"])
def test_every_route_answers_every_role_as_its_meaning_says(site, new_staff, role):
    key = site.add_key(role)
    staff = role not in ("publisher", "integrator") and new_staff(role)
    wrong = []
    for route in closed_routes():
        method, path = re.sub("<.*?>", "none", route).split()
        if not path.startswith("/console"):
            # A body that no route takes, so that the walk changes nothing.
            status = site.request(method, path, [], headers=key["headers"]).status_code
            assert site.request(method, path, [], headers={"X-Service-Token": "unknown"}).status_code == 401, route
        elif staff:
            # Likewise without the CSRF token, which is checked after the right.
            status = staff.http.request(method, site.url + path).status_code
        else:
            continue
        if status == 401 or status >= 500 or (status != 403) != is_allowed(role, route):
            wrong.append((route, status))
    assert wrong == []
