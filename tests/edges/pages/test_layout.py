"""What must stay readable does, with long labels, long names and any brand colour. In Chromium."""

from itertools import product

import pytest
from playwright.sync_api import expect

from tests.edges.pages.browsing import press

pytestmark = pytest.mark.in_process

LENGTHEN = """(nodes) => nodes.forEach((node) => {
    node.lastChild.textContent = "о".repeat(1.5 * node.textContent.trim().length);
})"""
HEIGHTS = "(nodes) => [...new Set(nodes.map((node) => node.offsetHeight))]"


def test_the_menu_fits_with_longer_labels_and_a_long_name_leaves_the_status_in_view(site, console):
    partner = site.add_partner(name="N" * 200)
    own = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    subscription = site.subscribe("http://127.0.0.1:9/" + "u" * 300, subscriber_name="S" * 200, **own)
    site.publish(subscription, ordering_key="k" * 200)
    console.goto(site.act(partner, "portal-link", {})["url"])
    links = console.get_by_role("navigation", name="Main").get_by_role("link")

    for width in (1280, 360):
        console.set_viewport_size({"width": width, "height": 720})
        for path in ("/console/", f"/portal/subscriptions/{subscription['id']}/"):
            console.goto(path)
            if width == 360:
                press(console, "Menu")
            expect(links.last).to_be_in_viewport(ratio=1)
            links.evaluate_all(LENGTHEN)
            for link in links.all():
                expect(link).to_be_in_viewport(ratio=1)
            assert len(links.evaluate_all(HEIGHTS)) == 1, (width, path)

    lists = [f"/console/{name}?partner_id={partner['id']}" for name in ("subscriptions", "deliveries")]
    for path in (*lists, "/console/partners?q=NNNN", f"/portal/partners/{partner['id']}/"):
        console.goto(path)
        rights = console.locator("td .badge").evaluate_all(
            "(all) => all.map((one) => one.getBoundingClientRect().right)"
        )
        assert 0 < max(rights) <= 360 - 16, path


CONTRASTS = """(brand) => {
    document.documentElement.style.setProperty("--brand", brand);
    const canvas = document.createElement("canvas").getContext("2d");
    const luminance = (name) => {
        document.body.style.color = `var(${name})`;
        canvas.fillStyle = getComputedStyle(document.body).color;
        canvas.fillRect(0, 0, 1, 1);
        const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => linear(value / 255));
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    return [
        ["--on-brand", "--brand"], ["--on-brand", "--brand-hover"],
        ["--brand-text", "--surface"], ["--brand-text", "--brand-tint"], ["--brand-text", "--sunken"],
    ].map((names) => names.map(luminance)).map((pair) => Math.max(...pair) / Math.min(...pair));
}"""


def test_text_in_and_on_any_brand_colour_has_the_contrast_of_wcag_aa(page):
    page.goto("/console/sign-in")
    brands = ["#" + "".join(parts) for parts in product(("00", "76", "b0", "ff"), repeat=3)]
    for theme in ("light", "dark"):
        page.evaluate("(theme) => document.documentElement.dataset.bsTheme = theme", theme)
        lowest = page.evaluate(f"(brands) => brands.map({CONTRASTS}).map((each) => Math.min(...each))", brands)
        assert {brand: ratio for brand, ratio in zip(brands, lowest, strict=True) if ratio < 4.5} == {}, theme
