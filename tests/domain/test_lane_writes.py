import re
from pathlib import Path

APP = Path(__file__).parents[2] / "app"
WRITES_A_LANE = re.compile(r"(UPDATE|INSERT INTO|DELETE FROM) webhook_lanes|(update|insert|delete)\(Lane\)|add\(Lane\(")


def test_only_the_file_of_transitions_writes_to_a_lane():
    sources = (path for path in APP.rglob("*") if path.suffix in (".py", ".sql"))
    writers = {str(path.relative_to(APP)) for path in sources if WRITES_A_LANE.search(path.read_text())}
    assert writers == {"domain/lanes/transitions.sql"}
