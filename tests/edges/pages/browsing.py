"""Short names for what people do in a browser."""

from urllib.parse import urlencode


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def confirm(page, name):
    """Press a button, and then the same one in the dialog that asks."""
    press(page, name)
    page.get_by_role("dialog").get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def badge(page, text):
    return page.locator(".badge").get_by_text(text, exact=True)


def said(page):
    """The message about what has just been done."""
    return page.get_by_role("status").first


def select_all(page, subscription, **filters):
    page.goto(f"/console/deliveries?{urlencode({'subscription_id': subscription['id'], **filters})}")
    page.get_by_label("Select all").check()


def open_subscription(page, subscription, tab=""):
    page.goto(f"/console/subscriptions/{subscription['id']}{tab}")


def fill_in_subscription(page, receiver, name, franchise):
    page.goto("/console/subscriptions/new")
    page.get_by_label("Subscriber name").fill(name)
    page.get_by_label("Franchise", exact=True).fill(franchise)
    page.get_by_label("Webhook URL").fill(receiver.url)
    page.get_by_label("order.paid").check()


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")
