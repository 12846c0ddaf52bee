"""Who gets into the pages, and what guards each request."""

import signal
import socket

import pytest
import redis

from app.edges.pages.sign_ins import MAX_FAILURES
from tests.edges.pages.visitor import routes_of, value_of
from tests.support.site import SUBSCRIPTIONS, number

pytestmark = pytest.mark.in_process

WAYS_IN = ("/sign-in", "/enter", "/invitation", "/sso", "/sso/callback")


def filled_in(rule):
    return rule.replace("<", "").replace(">", "")


def session_cookie(visitor):
    (cookie,) = (cookie for cookie in visitor.http.cookies if visitor.link_url.endswith(cookie.path))
    return cookie


@pytest.fixture
def forget_failures(site):
    """Every test comes from one address."""

    def forget():
        with redis.Redis.from_url(site.settings["REDIS_URL"]) as server:
            for key in server.keys("hooklane.sign-in*"):
                server.delete(key)

    forget()
    yield
    forget()


def test_every_page_is_closed_to_a_stranger_and_to_the_other_areas_cookie(
    site, receiver, operator, partner_of, new_visitor
):
    partner = partner_of(site.subscribe(receiver))
    of_console, of_portal = session_cookie(operator), session_cookie(partner)
    for area, its_own, other in (("console", of_console, of_portal), ("portal", of_portal, of_console)):
        stranger, base = new_visitor(area), (operator if area == "console" else partner).link_url
        for method, rule in (route for route in routes_of(area) if route[1] not in WAYS_IN):
            for cookie in ("", f"{its_own.name}={other.value}"):
                url, headers = base + filled_in(rule), {"Cookie": cookie}
                response = stranger.http.request(method, url, headers=headers, allow_redirects=False)
                leads_to = response.headers.get("Location", "").partition("?")[0]
                wanted = (303, "/console/sign-in") if area == "console" else (401, "")
                assert (response.status_code, leads_to) == wanted, (method, rule)
    assert operator.http.get(site.url + SUBSCRIPTIONS).status_code == 401


def test_every_action_needs_the_visitors_own_csrf_token(site, receiver, operator, partner_of, new_visitor):
    partner, stranger = partner_of(site.subscribe(receiver)), new_visitor("console")
    stranger.get("/sign-in")
    for area, visitor in (("console", operator), ("portal", partner)):
        for rule in (rule for method, rule in routes_of(area) if method == "POST"):
            for token in (None, stranger.token):
                response = visitor.post(filled_in(rule), csrf_token=token)
                assert (response.status_code, "This form has expired" in response.text) == (400, True), rule


def test_pages_carry_a_strict_policy_and_their_cookies_are_out_of_scripts_reach(site, receiver, operator, partner_of):
    for area, visitor in (("console", operator), ("portal", partner_of(site.subscribe(receiver)))):
        for path, status in (("/", 200), ("/no/such/page", 404)):
            response = visitor.get(path)
            policy = response.headers["Content-Security-Policy"]
            assert (response.status_code, response.headers["Cache-Control"]) == (status, "no-store")
            assert "default-src 'none'" in policy
            assert "frame-ancestors 'none'" in policy
            assert "unsafe" not in policy
        assert site.url + session_cookie(visitor).path == visitor.link_url
        for cookie in visitor.http.cookies:
            assert cookie.path.startswith(f"/{area}")
            assert cookie.has_nonstandard_attr("HttpOnly")
            assert cookie.get_nonstandard_attr("SameSite") == "Lax"


@pytest.mark.usefixtures("forget_failures")
def test_after_too_many_failures_even_the_right_password_must_wait(site, new_visitor):
    operator = new_visitor("console")
    assert {operator.sign_in("wröng").status_code for _ in range(MAX_FAILURES)} == {403}
    blocked = operator.sign_in(site.settings["CONSOLE_PASSWORD"])
    assert blocked.status_code == 429
    assert 0 < int(blocked.headers["Retry-After"]) <= 300


def sign_in_as_forwarded(visitor, client, password):
    visitor.http.headers["X-Forwarded-For"] = client
    return visitor.sign_in(password).status_code


@pytest.mark.usefixtures("forget_failures")
def test_behind_a_proxy_that_is_not_trusted_one_clients_failures_lock_out_no_other(site, new_visitor):
    guesser, password = new_visitor("console"), site.settings["CONSOLE_PASSWORD"]
    # The client invents the first address, and the proxy appends the second.
    answers = [sign_in_as_forwarded(guesser, f"192.0.2.{n}, 198.51.100.1", "wrong") for n in range(110)]
    assert answers == [403] * MAX_FAILURES + [429] * 100
    assert sign_in_as_forwarded(new_visitor("console"), "198.51.100.2", password) == 200


@pytest.mark.usefixtures("forget_failures")
def test_a_client_that_invents_forwarded_addresses_is_limited_too(new_visitor):
    guesser = new_visitor("console")
    assert [sign_in_as_forwarded(guesser, f"192.0.2.{n}", "wrong") for n in range(101)][-1] == 429


@pytest.mark.usefixtures("forget_failures")
def test_bad_links_are_limited_and_keep_no_good_link_out(site, receiver, new_visitor):
    link, partner = site.act(site.subscribe(receiver), "portal-link", {})["url"], new_visitor("portal")
    assert [partner.enter("token=wröng").status_code for _ in range(MAX_FAILURES + 1)][-2:] == [401, 429]
    assert partner.enter(link).ok


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/console/alerts?acknowledged=false",) * 2, ("//elsewhere.example/console", "/console/"), ("/docs", "/console/")],
)
def test_signing_in_leads_on_only_to_a_page_of_the_console(site, new_visitor, wanted, reached):
    visitor = new_visitor("console")
    visitor.get("/sign-in")
    fields = {"csrf_token": visitor.token, "password": site.settings["CONSOLE_PASSWORD"]}
    response = visitor.http.post(f"{visitor.url}/sign-in", fields, params={"next": wanted}, allow_redirects=False)
    assert response.headers["Location"] == reached


def test_signing_out_closes_the_pages(site, receiver, operator, partner_of):
    partner = partner_of(site.subscribe(receiver))
    for visitor in (operator, partner):
        assert visitor.post("/sign-out").ok
    assert "/sign-in" in operator.get("/subscriptions").url
    assert partner.get().status_code == 401


@pytest.mark.usefixtures("forget_failures")
@pytest.mark.parametrize("ending", ["revoked", "expired", "deleted"])
def test_a_link_that_has_ended_lets_nobody_in_and_signs_its_user_out(site, receiver, operator, new_visitor, ending):
    subscription, partner = site.subscribe(receiver), new_visitor("portal")
    own = f"/subscriptions/{subscription['id']}"
    url = value_of(operator.post(f"{own}/links", expires_in_seconds="1h"), "link")
    (link,) = site.get(f"{SUBSCRIPTIONS}/{subscription['id']}/portal-link")["data"]
    assert partner.enter(url).ok
    assert url.partition("token=")[2] not in operator.read(f"{own}/links") + site.logs()

    if ending == "expired":
        site.sql("UPDATE webhook_portal_links SET expires_at = now() WHERE id = %s", [number(link["id"])])
    else:
        assert operator.post(f"{own}/links/{link['id']}/revoke" if ending == "revoked" else f"{own}/delete").ok
    assert [r.status_code for r in (partner.get(), partner.post("/test"), partner.enter(url))] == [401] * 3


def test_a_form_opened_for_one_subscription_cannot_act_on_the_next(site, receiver, partner_of):
    partner, second = partner_of(site.subscribe(receiver)), site.subscribe(receiver)
    token_of_first, under_first = partner.token, partner.link_url
    partner.enter(site.act(second, "portal-link", {})["url"])
    fields, switch = {"csrf_token": token_of_first, "is_active": "false"}, f"/subscriptions/{second['id']}/switch"
    answers = [partner.http.post(base + switch, fields) for base in (partner.url, under_first, partner.link_url)]
    assert [answer.status_code for answer in answers] == [405, 404, 400]
    assert site.get(f"{SUBSCRIPTIONS}/{second['id']}")["is_active"]


def test_the_portal_is_served_alone_and_limits_sign_ins_without_redis(site, receiver, new_visitor):
    subscription = site.subscribe(receiver, subscriber_name="Served alone")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        port = not_listening.getsockname()[1]
        settings = {"SERVICE_TOKEN": "", "CONSOLE_PASSWORD": "", "REDIS_URL": f"redis://127.0.0.1:{port}/0"}
        (public,) = site.start("web --portal-only", **settings)
        try:
            partner = new_visitor("portal", public.url)
            assert "Served alone" in partner.enter(site.act(subscription, "portal-link", {})["url"]).text
            assert partner.get("/assets/bootstrap.min.css").ok
            for path in ("/", "/console/", "/console/sign-in", SUBSCRIPTIONS, "/metrics", "/docs", "/openapi.json"):
                assert site.http.get(public.url + path).status_code == 404, path
            assert [partner.enter("token=wrong").status_code for _ in range(MAX_FAILURES + 1)][-2:] == [401, 429]
        finally:
            public.popen.send_signal(signal.SIGQUIT)
            public.popen.wait(30)
