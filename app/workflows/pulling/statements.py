"""The SQL of pulling."""

from pathlib import Path

from app.foundation.statements import read_statements
from app.workflows.lanes.statements import SQL as WORKER_SQL

SQL = read_statements(Path(__file__).with_name("pulling.sql"), WORKER_SQL)
