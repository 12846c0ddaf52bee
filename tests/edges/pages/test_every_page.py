"""What holds for every page, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.edges.pages.browsing import open_subscription, said
from tests.support.site import unique
from tests.support.waiting import wait_for

AXE = Axe().axe_script + ";null"
# Only the violations leave the browser: copying out the whole report would take longer than making it.
FIND_VIOLATIONS = "axe.run({resultTypes: ['violations']}).then((report) => report.violations)"


@pytest.mark.parametrize(("theme", "width"), [("dark", 360), ("light", 1200)])
def test_every_page_fits_a_phone_passes_axe_and_shows_markup_as_text(site, console, new_receiver, theme, width):
    markup = '"></textarea></pre><b data-planted>' + unique("x" * 80)
    code = unique("kind") + ".made"
    site.post("/internal/event-types", {"code": code, "description": markup, "example": {"note": markup}})
    receiver = new_receiver((500, markup.encode(), {"Content-Type": "text/html", "X-Note": markup}))
    subscription = site.subscribe(receiver, subscriber_name=markup, events=[code], max_attempts=1, store_id=markup)
    event = site.publish(subscription, {"note": markup}, type=code, ordering_key=markup)
    delivery = site.delivery(event, state="dead")["id"]
    unknown = site.event_for(subscription, {"note": markup}, type=unique("unknown"), ordering_key=markup)
    rejected = site.post("/internal/events", unknown, expect=422)["rejected_event_id"]
    wait_for(lambda: site.get("/internal/alerts", subscription_id=subscription["id"])["data"])
    source = site.post("/internal/kafka-sources", {"name": markup, "topic_pattern": markup.replace(" ", "")})
    partner = site.add_partner(name=markup)
    site.subscribe(receiver, partner_id=partner["id"], franchise_id="*", subscriber_name=markup)
    site.post("/internal/users", {"email": f"{unique('u')}@example.com", "name": markup, "role": "viewer"})
    site.add_key("viewer", name=markup)
    for owner in (partner, subscription):
        console.goto(site.act(owner, "portal-link", {})["url"])
    console.set_viewport_size({"width": width, "height": 740})
    console.emulate_media(color_scheme=theme)

    own = f"subscriptions/{subscription['id']}"
    showing_it = [
        *(f"console/{path}" for path in ("alerts", "subscriptions", own, f"{own}/edit", f"{own}/history")),
        *(f"console/{path}" for path in (f"{own}/links", f"{own}/replays", "deliveries", f"deliveries/{delivery}")),
        *(f"console/{path}" for path in ("events", f"events/{event}", f"search?q={markup}", "rejected")),
        *(f"console/{path}" for path in (f"rejected/{rejected}", "event-types", f"event-types/{code}")),
        *(f"console/kafka-sources{path}" for path in ("", f"/{source['id']}")),
        "console/reports?group_by=subscription",
        *(f"portal/{own}/{path}" for path in ("", "deliveries", f"deliveries/{delivery}", "settings", "replays")),
        *(f"portal/{own}/{path}" for path in ("events", "verify")),
        *(f"console/partners/{partner['id']}{path}" for path in ("", "/edit", "/history", "/links")),
        *(f"portal/partners/{partner['id']}/{path}" for path in ("", "new", "deliveries", "events")),
        *(f"console/{path}" for path in ("partners", "staff", "api-keys")),
    ]
    inspect = """() => ({
        planted: document.querySelectorAll("[data-planted]").length,
        too_wide: document.documentElement.scrollWidth > innerWidth,
        theme: document.documentElement.dataset.bsTheme,
    })"""
    others = ("", "subscriptions/new", "new-event-type", "partners/new", "kafka-sources/new", "audit", "erasures")
    faults = []
    for path in (*showing_it, *(f"console/{path}" for path in others)):
        response = console.goto(f"/{path}")
        assert response.status == 200, path
        assert console.evaluate(inspect) == {"planted": 0, "too_wide": False, "theme": theme}, path
        assert path not in showing_it or "&lt;b data-planted&gt;" in response.text(), path
        console.evaluate(AXE)
        violations = console.evaluate(FIND_VIOLATIONS)
        faults += [(path, found["id"], found["nodes"][0]["html"][:200]) for found in violations]
    assert not faults, "\n".join(map(str, faults))


def test_the_console_is_used_by_keyboard_alone(site, console, receiver):
    def tab_to(label):
        is_there = """(label, focused = document.activeElement) =>
            [focused, ...(focused.labels ?? [])].some((node) => node.innerText.trim() == label)"""
        for _ in range(100):
            console.keyboard.press("Tab")
            if console.evaluate(is_there, label):
                return
        pytest.fail(f"Tab never reaches {label}")

    subscription = site.subscribe(receiver)
    open_subscription(console, subscription)
    tab_to("Skip to the content")
    console.keyboard.press("Enter")
    tab_to("Pause")
    console.keyboard.press("Enter")
    expect(console.get_by_role("dialog")).to_be_focused()
    console.keyboard.press("Escape")
    expect(console.get_by_role("button", name="Pause")).to_be_focused()
    console.keyboard.press("Enter")
    expect(console.get_by_role("dialog")).to_be_focused()
    tab_to("Pause")
    console.keyboard.press("Enter")
    expect(said(console)).to_have_text("The subscription is paused.")
