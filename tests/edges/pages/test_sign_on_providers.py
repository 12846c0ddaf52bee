"""The claims that Entra, Keycloak and Google send, against oidc-provider-mock and by plain HTTP."""

import html
from contextlib import ExitStack, closing
from urllib.parse import parse_qs, urlsplit

import pytest

from app.edges.console import oidc
from tests.edges.pages.test_single_sign_on import provider, site  # noqa: F401
from tests.edges.pages.visitor import STAFF_PASSWORD, Visitor
from tests.support.site import unique

# ruff: noqa: F811


@pytest.fixture(scope="module")
def without_groups(site):
    """The URL of a second web server on the same database, which lists no groups and has its own scopes."""
    no_groups = dict.fromkeys(("OIDC_ADMIN_GROUPS", "OIDC_SUPPORT_GROUPS", "OIDC_VIEWER_GROUPS"), "")
    return site.start("web", **no_groups, OIDC_SCOPES="profile, email")[0].url


@pytest.fixture
def new_visitor():
    with ExitStack() as cleanup:
        yield lambda url: cleanup.enter_context(closing(Visitor(f"{url}/console")))


def sign_on(visitor, subject, **query):
    """The text of the page that the person ends on."""
    authorize_url = visitor.get("/sso", **query).url
    return html.unescape(visitor.http.post(authorize_url, data={"sub": subject}, timeout=60).text)


def invite(site, role="admin"):
    return site.post("/internal/users", {"email": f"{unique('local')}@example.com", "role": role})


def stored(site, user):
    found = site.get(f"/internal/users/{user['id']}")
    return found["role"], found["signs_in_with"]


@pytest.mark.parametrize("claims", [{}, {"xms_edov": False}])
def test_a_guest_with_an_admins_email_takes_over_nothing(site, provider, new_visitor, claims):
    admin, guest = invite(site), new_visitor(site.url)
    new_visitor(site.url).accept(admin["invite_url"])
    assert "has not verified" in sign_on(guest, provider.add("platform", email=admin["email"], **claims))
    assert not guest.is_signed_in()
    again = new_visitor(site.url)
    again.sign_in(STAFF_PASSWORD, admin["email"])
    assert again.is_signed_in()


@pytest.mark.parametrize("claim", ["email_verified", "xms_edov"])
def test_a_verified_email_moves_a_user_to_single_sign_on(site, provider, new_visitor, claim):
    user = invite(site, "viewer")
    sign_on(new_visitor(site.url), provider.add("help desk", email=user["email"], **{claim: True}))
    assert stored(site, user) == ("support", "sso")


@pytest.mark.parametrize(
    ("claims", "is_verified"),
    [({"email": "a@gmail.com"}, True), ({"email": "a@x.test", "hd": "x.test"}, True), ({"email": "a@x.test"}, False)],
)
def test_google_verifies_only_the_addresses_that_it_hosts(claims, is_verified):
    assert (
        oidc.is_email_verified({"iss": "https://accounts.google.com", "email_verified": True} | claims) == is_verified
    )


def test_a_group_path_names_a_top_level_group_and_no_subgroup(site, provider, new_visitor):
    assert "Signed in as" in sign_on(new_visitor(site.url), provider.add("/platform"))
    assert "The provider sent: /sales/platform." in sign_on(new_visitor(site.url), provider.add("/sales/platform"))


@pytest.mark.parametrize(
    ("claims", "cause"), [({"_claim_names": {"groups": "src1"}}, "is in too many groups"), ({}, "sent no groups")]
)
def test_a_refusal_says_why_the_groups_are_missing(site, provider, new_visitor, claims, cause):
    assert cause in sign_on(new_visitor(site.url), provider.add(**claims))


def test_the_scopes_can_be_set_and_a_refused_scope_names_the_setting(without_groups, new_visitor):
    visitor = new_visitor(without_groups)
    asked = parse_qs(urlsplit(visitor.get("/sso").url).query)
    assert asked["scope"] == ["openid profile email"]
    assert "OIDC_SCOPES" in visitor.get("/sso/callback", error="invalid_scope", state=asked["state"][0]).text


def test_without_groups_only_invited_users_sign_in_and_keep_their_role(site, without_groups, provider, new_visitor):
    user, late = invite(site, "support"), invite(site)
    subject = provider.add(email=user["email"], email_verified=True)
    for _ in range(2):
        assert f"Signed in as {user['email']}" in sign_on(new_visitor(without_groups), subject)
    assert stored(site, user) == ("support", "sso")

    site.sql("UPDATE webhook_users SET invite_expires_at = now() WHERE email = %s", [late["email"]])
    for refused in (provider.add(email_verified=True), provider.add(email=late["email"], email_verified=True)):
        assert "has no open invitation" in sign_on(new_visitor(without_groups), refused)


def test_an_invitation_links_an_unverified_identity_once(site, without_groups, provider, new_visitor):
    user, visitor, subject = invite(site, "viewer"), new_visitor(without_groups), provider.add()
    token = user["invite_url"].partition("token=")[2]
    assert f"/sso?invitation={token}" in visitor.read("/invitation", token=token)
    assert f"Signed in as {user['email']}" in sign_on(visitor, subject, invitation=token)
    assert "has been used" in sign_on(new_visitor(without_groups), provider.add(), invitation=token)
    assert f"Signed in as {user['email']}" in sign_on(new_visitor(without_groups), subject)

    other = invite(site)["invite_url"].partition("token=")[2]
    assert "already signs in as another user" in sign_on(new_visitor(without_groups), subject, invitation=other)


def test_emptying_the_lists_of_groups_admits_nobody_whom_a_group_admitted(site, without_groups, provider, new_visitor):
    refused, gone = provider.add("platform"), provider.add("platform")
    for subject in (refused, gone):
        assert "Signed in as" in sign_on(new_visitor(site.url), subject)
        provider.add("sales", subject=subject)
    assert "is in no group" in sign_on(new_visitor(site.url), refused)
    for subject in (refused, gone):
        assert "Signed in as" not in sign_on(new_visitor(without_groups), subject)

    (user,) = (user for user in site.get("/internal/users", limit=500)["data"] if user["email"].startswith(gone))
    site.call("PATCH", f"/internal/users/{user['id']}", {"role": "admin"})
    assert "Signed in as" in sign_on(new_visitor(without_groups), gone)
    assert "is in no group" in sign_on(new_visitor(site.url), gone)
    assert "Signed in as" not in sign_on(new_visitor(without_groups), gone)
