"""Giving PostgreSQL the catalogue, so that the views of deliveries and attempts can put errors into words."""

import json

from sqlalchemy import Connection, text

from app.foundation.phrases import read_catalogue

_DEFINITION = """
    SELECT format('CREATE OR REPLACE FUNCTION webhook_catalogue() RETURNS jsonb LANGUAGE sql IMMUTABLE AS %L',
        format('SELECT %L::jsonb', CAST(:templates AS text)))
    WHERE webhook_catalogue() <> CAST(:templates AS jsonb)"""


def install_catalogue(connection: Connection) -> None:
    """Nothing is changed if the database has this catalogue already, or its schema is from before catalogues."""
    if connection.scalar(text("SELECT to_regproc('webhook_catalogue')")) is None:
        return
    templates = json.dumps({code: entry["text"] for code, entry in read_catalogue().items()})
    if definition := connection.scalar(text(_DEFINITION), {"templates": templates}):
        connection.exec_driver_sql(definition, execution_options={"no_parameters": True})
