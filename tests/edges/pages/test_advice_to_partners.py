"""A failed attempt tells the partner what to change, in the partner's own terms."""

import trustme

from tests.support.receivers import serving


def test_the_portal_says_what_to_change_after_each_kind_of_failure(site, new_receiver, partner_of):
    untrusted = new_receiver(tls=serving(trustme.CA().issue_cert("127.0.0.1")))
    oauth2 = {"type": "oauth2", "token_url": new_receiver(400).url, "client_id": "id", "client_secret": "secret"}
    for receiver, fields, advice in [
        (new_receiver((302, b"", {"Location": "/new"})), {}, "so set the final URL"),
        (new_receiver(lambda _: None), {}, "Check that your server is up"),
        (untrusted, {}, "add your private CA"),
        (new_receiver(), {"auth": oauth2}, "Check the token URL"),
        (new_receiver(), {"success_when": "body.ok"}, "the body does not report a success"),
    ]:
        subscription = site.subscribe(receiver, max_attempts=1, **fields)
        delivery = site.delivery(site.publish(subscription), state="dead")
        assert advice in partner_of(subscription).read(f"/deliveries/{delivery['id']}")
