"""What the portal and the console show of an endpoint that pulls."""

import re
from contextlib import closing

import pytest

from tests.edges.pages.visitor import Visitor
from tests.support.pullers import Puller
from tests.test_manual import blocks

pytestmark = pytest.mark.in_process


def text_of(page):
    return re.sub(r"</?span[^>]*>", "", page)


def test_both_areas_show_the_guides_loop_and_what_was_handed_over(site, operator):
    puller = Puller(site)
    endpoint_id = puller.subscription["id"]
    (loop,) = (block for block in blocks("how-to/receiving.md", "python") if "wait_seconds" in block)
    puller.publish({"dish": "borscht"})
    (pulled,) = puller.pull()
    with closing(Visitor(f"{site.url}/portal")) as partner:
        partner.enter(site.act(puller.subscription, "portal-link")["url"])

        def delivery_pages():
            return [text_of(visitor.read(f"/deliveries/{pulled['id']}")) for visitor in (partner, operator)]

        for page in map(
            text_of, (partner.read(), partner.read("/verify"), operator.read(f"/subscriptions/{endpoint_id}"))
        ):
            assert f'endpoint = "{site.url}/partner-api/endpoints/{endpoint_id}"' in page
            assert loop[loop.index("def post") :] in page
        for page in delivery_pages():
            assert all(words in page for words in ("Handed over", "borscht", "The puller still has time"))
            assert ">failed<" not in page.lower()
        puller.ack([pulled])
        assert all("It was acknowledged." in page and "borscht" in page for page in delivery_pages())
