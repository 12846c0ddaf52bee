"""Short names for what people do in a browser."""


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
