"""No page shows English to a reader of another language."""

import re
from contextlib import closing
from functools import cache
from html.parser import HTMLParser

from babel.messages.pofile import read_po

from app.foundation.languages import catalogue_path
from app.wire.protocols import PROTOCOLS
from tests.edges.pages.visitor import Visitor, routes_of
from tests.support.site import PARTNERS_HOST
from tests.support.waiting import wait_for

NOT_PAGES = ("/enter", "/state", "/find", "/sso", "/sso/callback", "/suggestions")
LITERAL_TAGS = ("code", "kbd", "pre", "samp", "script", "textarea")
SPOKEN_ATTRIBUTES = ("alt", "aria-label", "data-confirm", "placeholder", "title")
CODE = re.compile(
    r"""
    \{.*?\} | \w+\."[\w-]+" | “\w+[.:]”                  # Expressions, and the start of a pattern.
    | [\w*-]* (?: (?:[._:/@=]+ | -(?=\d)) [\w*{$-]+ )+   # Ids, event types and addresses.
    | \b[A-Z][A-Z\d]+\b | \b[A-Za-z]+\d+\b | \b\d+[a-z]+\b   # Such as URL, sha256 and 10s.
    """,
    re.ASCII | re.VERBOSE,
)
NAMES = {
    "Hooklane",
    "Kafka",
    "Amazon",
    "CloudEvents",
    "English",
    "Webhook",
    "Schema",
    "Python",
    "JavaScript",
    "Go",
    "Java",
}
API_VALUES = {*PROTOCOLS, "api", "http", "en", "hex", "svix", "webhook", "delivery"}
"""Choices that a page shows as the API spells them."""


def latin_words(text):
    return set(re.findall("[A-Za-z]{2,}", CODE.sub(" ", text))) - NAMES


@cache
def words_kept_in_chinese():
    """Such as Webhook, or a value that a sentence tells the user to type."""
    with catalogue_path("zh").open("rb") as file:
        texts = ["".join(message.string) for message in read_po(file) if message.id]
    return latin_words(re.sub(r"%\(\w+\)|\{.*?\}|<.*?>|\[\w+\]", " ", " ".join(texts)))


class English(HTMLParser):
    """The texts of a page, outside of code, that have an English word."""

    def __init__(self, page):
        super().__init__()
        self.found, self._literal_tag = set(), None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        if not self._literal_tag and (tag in LITERAL_TAGS or ("translate", "no") in attributes):
            self._literal_tag = tag
        for name, value in attributes:
            if name in SPOKEN_ATTRIBUTES and value:
                self.handle_data(value)

    def handle_endtag(self, tag):
        if tag == self._literal_tag:
            self._literal_tag = None

    def handle_data(self, text):
        allowed = words_kept_in_chinese() if re.search("[一-龥]", text) else set()
        if not self._literal_tag and text.strip() not in API_VALUES and latin_words(text) - allowed:
            self.found.add(" ".join(text.split()))


def seed(site, receiver):
    """Return an id for each kind of thing that has a page. Whatever a user names is in Chinese or in digits."""
    site.post("/internal/event-types", {"code": "kind.made", "description": "样例"})
    partner = site.add_partner(name="伙伴", franchise_ids=["1", "2"], allowed_events=["*"])
    named = {"subscriber_name": "订阅", "franchise_id": "1", "events": ["kind.made"]}
    subscription = site.subscribe(receiver, partner_id=partner["id"], max_attempts=2, **named)
    pulled = site.subscribe(None, **named | {"franchise_id": "2", "destination": {"type": "pull"}})
    event = site.publish(subscription, type="kind.made")
    delivery = site.delivery(event, state="dead")
    site.post(f"/internal/webhook-deliveries/{delivery['id']}/retry")
    site.act(subscription, "replay", {"event_type": "kind.made"})
    rejected = site.post("/internal/events", site.event_for(subscription, type="kind.unknown"), expect=422)
    wait_for(lambda: site.get("/internal/alerts", subscription_id=subscription["id"])["data"])
    site.post("/internal/users", {"email": "one@example.com", "name": "员工", "role": "viewer"})
    site.add_key("viewer", name="钥匙")
    site.act(partner, "keys", {"name": "钥匙"})
    return {
        "partners": partner["id"],
        "subscriptions": subscription["id"],
        "pulled": pulled["id"],
        "deliveries": delivery["id"],
        "events": event,
        "event-types": "kind.made",
        "rejected": rejected["rejected_event_id"],
        "kafka-sources": site.post("/internal/kafka-sources", {"name": "来源", "topic_pattern": "shop.orders"})["id"],
        "erasures": site.post("/internal/erasures", {"event_ids": [event], "dry_run": True})["id"],
    }


def paths_of(area, ids):
    rules = sorted(rule for method, rule in routes_of(area) if method == "GET" and not rule.endswith(NOT_PAGES))
    return [re.sub(r"([\w-]+)/<[\w:]+>", lambda found: f"{found[1]}/{ids[found[1]]}", rule) for rule in rules]


def test_every_page_in_chinese_says_so_and_shows_no_english_word(new_site, new_receiver):
    site = new_site("web", "worker")  # The shared site's lists would show other tests' English names.
    ids = seed(site, new_receiver(500, host=PARTNERS_HOST))
    more = [f"/search?q={ids['events']}", f"/subscriptions/{ids['pulled']}", "/nowhere"]
    english = {}
    with closing(Visitor(f"{site.url}/console")) as console, closing(Visitor(f"{site.url}/portal")) as portal:
        console.http.headers["Accept-Language"] = "zh-CN"
        pages = [console.get("/sign-in"), console.sign_in(site.settings["CONSOLE_PASSWORD"])]
        portal.enter(site.post(f"/internal/partners/{ids['partners']}/portal-link", {"locale": "zh"})["url"])
        pages += [console.get(path) for path in paths_of("console", ids) + more]
        pages += [portal.get(path) for path in paths_of("portal", ids)]
    for page in pages:
        assert page.ok or page.url.endswith(("/nowhere", "/invitation")), page.url
        assert '<html lang="zh"' in page.text, page.url
        for text in English(page.text).found:
            english.setdefault(text, page.url.removeprefix(site.url))
    assert not english, "\n".join(f"{path}: {text}" for text, path in english.items())


def test_an_english_word_is_found_but_code_is_not():
    page = '<p title="Hint">订阅 paused sub_1a order.paid <code>max events</code> <i translate="no">hmac</i> URL</p>'
    assert English(page).found == {"Hint", "订阅 paused sub_1a order.paid"}
