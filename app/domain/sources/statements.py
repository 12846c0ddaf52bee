"""The named statements in `sources.sql`."""

from pathlib import Path

from app.foundation.statements import read_statements

SQL = read_statements(Path(__file__).with_name("sources.sql"))
