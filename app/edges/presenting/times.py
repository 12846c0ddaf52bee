"""Times as the pages show them."""

from datetime import datetime

from app.foundation.settings import get_settings


def local_time(moment: datetime, form: str = "%Y-%m-%d %H:%M:%S") -> str:
    return moment.astimezone(get_settings().webhook_timezone).strftime(form)
