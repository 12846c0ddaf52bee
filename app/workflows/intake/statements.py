from pathlib import Path

from app.domain.deliveries.statements import TRANSITIONS
from app.foundation.statements import read_statements
from app.workflows.wake_ups import WAKE_UPS

SQL = read_statements(Path(__file__).with_name("intake.sql"), TRANSITIONS, WAKE_UPS)
