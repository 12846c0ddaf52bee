"""Programs from conda-forge, installed without conda and without root."""

import asyncio
import sys
from pathlib import Path

from app.edges.embedded.programs.cache import install_once
from app.errors import SetupError


def fetch_conda(name: str, title: str, *specs: str, is_public: bool = False) -> Path:
    """Return the prefix in which the packages `specs` are installed."""

    def install(prefix: Path) -> None:
        try:
            asyncio.run(_install(prefix, specs))
        except Exception as error:  # rattler's errors share no narrower base.
            reason = " ".join(str(error).split())
            raise SetupError(f"Cannot fetch {title} from conda-forge: {reason}") from error

    return install_once(name, title, install, is_public=is_public)


async def _install(prefix: Path, specs: tuple[str, ...]) -> None:
    import rattler  # This library is large, and only the first run needs it.

    bars = sys.stderr.isatty()
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(show_progress=bars),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, show_progress=bars, execute_link_scripts=False)
