"""Times as the pages show them, in the operator's time zone."""

from datetime import datetime

from babel.dates import format_datetime
from flask_babel import get_locale

from app.foundation.languages import ENGLISH
from app.foundation.settings import get_settings


def in_local_zone(moment: datetime) -> datetime:
    return moment.astimezone(get_settings().webhook_timezone)


def typed_time(moment: datetime) -> str:
    """Return the time for a form's field, which reads this form in every language."""
    return in_local_zone(moment).strftime("%Y-%m-%d %H:%M:%S")


def local_time(moment: datetime) -> str:
    """English keeps the year first, because its readers disagree on whether the day or the month comes first."""
    locale = get_locale()
    if locale is None or locale.language == ENGLISH:
        return typed_time(moment)
    return format_datetime(in_local_zone(moment), f"{locale.date_formats['short'].pattern} HH:mm:ss", locale=locale)
