"""The `hooklane` command."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] in (["worker"], ["web"]):
        # Before anything else has imported the standard library's sockets and locks.
        from gevent import monkey

        monkey.patch_all()

    from app.edges.cli import commands
    from app.errors import Problem, SetupError

    try:
        commands(prog_name="hooklane")
    except (SetupError, ConnectionError, Problem) as error:
        field = getattr(error, "field", None)
        print(f"{field}: {error}" if field else error, file=sys.stderr)
        statuses = {SetupError: os.EX_CONFIG, ConnectionError: os.EX_UNAVAILABLE}
        sys.exit(statuses.get(type(error), 1))


if __name__ == "__main__":
    main()
