"""The SQL that changes deliveries."""

from pathlib import Path

from app.domain.lanes.statements import LANE_SQL
from app.domain.sums.queries import SUM_SQL
from app.foundation.statements import read_statements

TRANSITIONS = read_statements(Path(__file__).with_name("transitions.sql"), LANE_SQL, SUM_SQL)
