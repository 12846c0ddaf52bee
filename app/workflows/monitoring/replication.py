"""Whether logical replication keeps Hooklane from changing its own tables."""

from sqlalchemy import text

from app.errors import SetupError
from app.foundation.database import db

_MAX_NAMED_TABLES = 10
_PUBLISHED_WITHOUT_IDENTITY = """
    SELECT DISTINCT c.relname FROM pg_publication p
    JOIN pg_publication_tables t ON t.pubname = p.pubname AND t.schemaname = current_schema()
    JOIN pg_class c ON c.oid = format('%I.%I', t.schemaname, t.tablename)::regclass
    WHERE (p.pubupdate OR p.pubdelete) AND starts_with(c.relname, 'webhook_') AND c.relreplident <> 'f'
      AND NOT EXISTS (
          SELECT FROM pg_index WHERE indrelid = c.oid
            AND CASE c.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END)
    ORDER BY 1"""


def check_replication() -> str:
    if tables := db.session.scalars(text(_PUBLISHED_WITHOUT_IDENTITY)).all():
        remedy = " ".join(f"ALTER TABLE {table} REPLICA IDENTITY FULL;" for table in tables[:_MAX_NAMED_TABLES])
        raise SetupError(f"A publication covers tables that have no replica identity. Run: {remedy}")
    return "no publication is in the way"
