"""Which language a page takes, and how it writes plurals, numbers and times."""

import re

import pytest

from tests.edges.pages.visitor import value_of
from tests.support.site import unique

pytestmark = pytest.mark.in_process


def language_of(response):
    return re.search(r'<html lang="(\w+)"', response.text)[1]


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("ru-RU", "ru"),
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh"),
        ("en;q=0.5, ru;q=0.9", "ru"),
        ("de, zh-Hans;q=0.7, ru;q=0.3", "zh"),
        ("en-GB, ru;q=0.9", "en"),
        ("ru;q=0", "en"),
        ("de", "en"),
    ],
)
def test_a_page_takes_the_language_that_the_browser_wants_most(new_visitor, accepted, language):
    visitor = new_visitor("console")
    visitor.http.headers["Accept-Language"] = accepted
    assert language_of(visitor.get("/sign-in")) == language


def test_a_links_locale_comes_before_the_users_choice_and_that_before_the_browsers(site, partner_of):
    partner = site.add_partner()
    portal = partner_of(partner)
    portal.http.headers["Accept-Language"] = "ru-RU"
    assert language_of(portal.get()) == "ru"
    portal.get(language="en")
    assert language_of(portal.get("/events")) == "en"
    assert language_of(portal.enter(site.act(partner, "portal-link", {"locale": "zh"})["url"])) == "zh"


def test_the_api_answers_in_english_whatever_the_browser_wants(site, operator):
    operator.http.headers["Accept-Language"] = "ru"
    operator.get(language="ru")
    refused = site.request("POST", "/internal/partners", {"name": ""}, headers={"Accept-Language": "ru"})
    assert (refused.status_code, refused.json()) == (
        422,
        site.request("POST", "/internal/partners", {"name": ""}).json(),
    )
    assert not re.search("[а-я]", str(refused.json()))
    assert "Такой страницы нет." in operator.get("/nowhere").text


@pytest.mark.parametrize("words", ["1 эндпоинт.", "2 эндпоинта.", "5 эндпоинтов.", "21 эндпоинт."])
def test_a_russian_noun_agrees_with_its_number(site, partner_of, words):
    partner = site.add_partner(max_subscriptions=int(words.split()[0]))
    assert f"Можно добавить ещё {words}" in partner_of(partner, locale="ru").read()


def test_numbers_times_and_words_with_a_context_follow_each_readers_language(site, operator):
    partner = site.add_partner(name=unique("Partner"))
    site.change(partner, is_suspended=True)
    subscription = site.subscribe("http://127.0.0.1:9/hooks", batch={"max_bytes": 123_456})
    for language, number, date, suspended in (
        ("en", "123,456", r"\d{4}-\d\d-\d\d", "suspended"),
        ("ru", "123\N{NO-BREAK SPACE}456", r"\d\d\.\d\d\.\d{4}", "приостановлен"),
        ("zh", "123,456", r"\d{4}/\d\d?/\d\d?", "已停用"),
    ):
        operator.get(language=language)
        page = operator.read(f"/subscriptions/{subscription['id']}")
        assert number in page
        assert re.search(rf">{date} \d\d:\d\d:\d\d</time>", page)
        assert f">{suspended}</span>" in operator.read(f"/partners/{partner['id']}")


@pytest.mark.parametrize("language", ["ru", "zh"])
def test_a_form_understands_the_durations_and_times_that_it_shows(site, operator, language):
    operator.get(language=language)
    subscription = site.subscribe("http://127.0.0.1:9/hooks", retry_backoff=[1.5, 5400])
    waits = value_of(operator.get(f"/subscriptions/{subscription['id']}/edit"), "retry_backoff")
    assert site.subscribe("http://127.0.0.1:9/hooks", retry_backoff=waits)["retry_backoff"] == [1.5, 5400]

    fields = {"name": unique("source"), "topic_pattern": unique("topic"), "start_at": "2026-03-04T05:06:07Z"}
    source = site.post("/internal/kafka-sources", fields)
    path = f"/kafka-sources/{source['id']}"
    start = value_of(operator.get(path), "start_at")
    assert site.call("PATCH", f"/internal{path}", {"start_at": start})["start_at"] == source["start_at"]
    site.call("DELETE", f"/internal{path}")
