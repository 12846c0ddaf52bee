"""Thousands of tenants in seconds: the API makes one, and SQL copies it."""

from tests.support.site import number

_MODEL = "model-tenant"
_COLUMNS = """
    SELECT string_agg(quote_ident(column_name), ', ') AS names FROM information_schema.columns
    WHERE table_name = %s AND table_schema = current_schema() AND is_generated = 'NEVER'"""

# Each copy has the model's name replaced in every column, and its ids moved on by a multiple of the model's span.
_COPY = """
    INSERT INTO {table} ({columns})
    SELECT {columns} FROM (
        SELECT copy.* FROM {table} model, generate_series(1, %(copies)s) n,
            jsonb_populate_record(model, replace(
                (to_jsonb(model) || {moved})::text, '{model}', 'tenant-' || left(md5(n::text), 12))::jsonb) copy
        WHERE model.{owner} = ANY (%(ids)s)) copies"""
_TABLES = {
    "webhook_partners": ("id",),
    "webhook_partner_versions": ("partner_id", "id"),
    "webhook_granted_franchises": ("partner_id",),
    "webhook_subscriptions": ("id", "partner_id", "version_id"),
    "webhook_subscription_versions": ("subscription_id", "id"),
    "webhook_lanes": ("subscription_id",),
}
"""Each table's columns of ids. The first names the partner or the subscription that a row belongs to."""


def _moved(table):
    pairs = [f"'{name}', model.{name} + n * %(span)s" for name in _TABLES[table]]
    if table == "webhook_subscription_versions":
        pairs.append("'settings', settings || jsonb_build_object('partner_id', %(partner)s + n * %(span)s)")
    return f"jsonb_build_object({', '.join(pairs)})"


def add_tenants(site, count):
    """Each is a partner with a franchise of its own, and three endpoints that take all of it. Returns the oldest."""
    partner = site.add_partner(name=f"The {_MODEL}", external_id=_MODEL, franchise_ids=[_MODEL])
    own = {"partner_id": partner["id"], "franchise_id": "*", "subscriber_name": partner["name"]}
    endpoints = [site.subscribe(f"http://127.0.0.1:9/{_MODEL}/{place}", **own) for place in range(3)]
    ids = [number(made["id"]) for made in (partner, *endpoints)]
    span = site.sql("SELECT nextval('webhook_ids') - %s AS span", [ids[0]])[0]["span"]
    site.sql("SELECT setval('webhook_ids', nextval('webhook_ids') + %s)", [span * count])
    for table, (owner, *_) in _TABLES.items():
        columns = site.sql(_COLUMNS, [table])[0]["names"]
        statement = _COPY.format(table=table, columns=columns, moved=_moved(table), owner=owner, model=_MODEL)
        site.sql(statement, {"copies": count - 1, "ids": ids, "span": span, "partner": ids[0]})
    site.sql("DELETE FROM webhook_unannounced_changes")
    site.sql("VACUUM ANALYZE")
    return partner
