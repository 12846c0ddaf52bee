"""Each operation of the two APIs' docs works with its examples. No worker runs, so nothing is sent."""

import re

import pytest

from tests.support.names import Names
from tests.support.site import DELIVERIES, PARTNERS_HOST

pytestmark = pytest.mark.kafka

UNDOING = re.compile("delete|revoke")


@pytest.fixture
def site(new_site, tmp_path):
    names = Names(tmp_path)
    for host in ("partner.example", "accounting.example"):
        names.answer(host, PARTNERS_HOST)
    return new_site("web", WEBHOOK_ALLOWED_NETWORKS=f"{PARTNERS_HOST}/32", **names.settings)


def execute_all(site, document, ids, headers=None, others=None):
    """As a reader would: first what creates, then what needs an id, and last what deletes. Returns the failures.

    `ids` holds an id for each path that lists such things, and gains those that the examples create. `others` names
    the id for an operation that needs a particular one.
    """
    operations = [
        (method, path, each) for path, methods in document["paths"].items() for method, each in methods.items()
    ]

    def order(item):
        method, path, operation = item
        is_undoing = bool(UNDOING.match(operation["operationId"]))
        return is_undoing, -len(path) if is_undoing else path.count("{"), method not in ("post", "put")

    failures = []
    for method, path, operation in sorted(operations, key=order):
        name, url, query = operation["operationId"], path, {}
        for parameter in operation["parameters"]:
            if parameter["in"] == "path":
                start, _, end = url.partition(f"/{{{parameter['name']}}}")
                url = f"{start}/{parameter.get('example') or (others or {}).get(name) or ids[start]}{end}"
            elif "example" in parameter:
                query[parameter["name"]] = parameter["example"]
        body = (
            operation["requestBody"]["content"]["application/json"]["example"] if "requestBody" in operation else None
        )
        response = site.request(method, url, with_real_ids(body, ids), params=query, headers=headers)
        if not response.ok:
            failures.append(f"{name}: {response.status_code} {response.text[:300]}")
        elif method == "post" and "id" in response.json():
            ids[url] = response.json()["id"]
            if url.endswith("/replay"):
                ids[f"{url}s"] = ids["/internal/replays"] = ids[url]
    return failures


def with_real_ids(value, ids):
    if isinstance(value, dict):
        return {name: with_real_ids(item, ids) for name, item in value.items()}
    if isinstance(value, list):
        return [with_real_ids(item, ids) for item in value]
    return ids[value] if isinstance(value, str) and value.endswith("_…") else value


def test_every_example_of_the_operators_and_the_partners_docs_works(site):
    subscription = site.subscribe("https://partner.example/own")
    delivery = site.delivery(site.publish(subscription))["id"]
    refused = site.post("/internal/events", {"type": "invoice.voided", "data": {}}, expect=422)
    site.post("/internal/event-types", {"code": "invoice.voided"})
    ids = {"sub_…": subscription["id"], "dlv_…": delivery, DELIVERIES: delivery}
    ids["/internal/rejected-events"] = refused["rejected_event_id"]
    ids["/internal/alerts"] = site.get("/internal/alerts")["data"][0]["id"]
    ids["/internal/erasures"] = site.post("/internal/erasures", {"ordering_key": "none"})["id"]
    failures = execute_all(site, site.get("/openapi.json"), ids)

    partner = site.add_partner()
    own = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    pulled = site.subscribe(None, destination={"type": "pull"}, **own)
    delivery = site.delivery(site.publish(pulled))["id"]
    key = site.act(partner, "keys", {"name": "Docs"})["key"]
    failures += execute_all(
        site,
        site.get("/partner-api/openapi.json"),
        {"dlv_…": delivery, "/partner-api/deliveries": delivery},
        {"Authorization": f"Bearer {key}", "X-Service-Token": None},
        dict.fromkeys(("pull_deliveries", "acknowledge_deliveries"), pulled["id"]),
    )
    assert not failures, "\n".join(failures)
