"""The operator and the partner each have their own reminder of missed events."""

from tests.edges.pages.visitor import value_of


def test_a_partners_dismissal_leaves_the_operators_reminder(site, receiver, operator, partner_of):
    subscription = site.subscribe(receiver)
    partner, page = partner_of(subscription), f"/subscriptions/{subscription['id']}"

    def miss_an_event():
        site.change(subscription, is_active=False)
        site.publish(subscription)
        site.change(subscription, is_active=True)

    def reminded():
        return ["/missed/dismiss" in text for text in (partner.read(), operator.read(page))]

    miss_an_event()
    partner.post("/missed/dismiss", switched_on_at=value_of(partner.get(), "switched_on_at"))
    assert reminded() == [False, True]
    miss_an_event()
    assert reminded() == [True, True]
    operator.post(f"{page}/missed/dismiss", switched_on_at=value_of(operator.get(page), "switched_on_at"))
    assert reminded() == [False, False]
