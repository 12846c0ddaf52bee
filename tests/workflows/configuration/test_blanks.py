"""A list or a mapping that is left blank in a file is empty."""

from tests.support.site import PARTNERS, unique
from tests.workflows.configuration.test_apply import apply

FILE = """
kafka_sources:
  - name: KEY
    topic_pattern: KEY
    type_map:
partners:
  - external_id: KEY
    stores:
    hidden_fields:
    endpoint_defaults:
  - external_id: KEY-nested
    name: Nested
    franchise_ids: [f-1]
    allowed_events: [order.paid]
    stores:
      f-1:
    endpoint_defaults:
      protocol_options:
subscriptions:
  - external_id: KEY
    subscriber_name: S
    franchise_id: KEY
    events: [order.paid]
    webhook_url: RECEIVER
    protocol_options:
    headers:
"""


def test_a_blank_list_or_mapping_is_empty(site, receiver):
    key = unique("key")
    limits = {"stores": {key: ["s-1"]}, "hidden_fields": ["phone"], "endpoint_defaults": {"rate_limit": 5}}
    partner = site.add_partner(external_id=key, franchise_ids=[key], **limits)
    text = FILE.replace("KEY", key).replace("RECEIVER", receiver.url)
    assert apply(site, text).stdout.endswith("3 created, 1 changed, 0 unchanged.\n")
    (source,) = (source for source in site.get("/internal/kafka-sources")["data"] if source["name"] == key)
    site.call("DELETE", f"/internal/kafka-sources/{source['id']}")
    changed = site.get(f"{PARTNERS}/{partner['id']}")
    assert [changed[name] for name in limits] == [{}, [], {}]
