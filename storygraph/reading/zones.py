"""Time zones as news exports spell them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache

# CST and BST have other meanings in China and Bangladesh; `--timezone` selects those. IST has no usual one.
_NAMES_BY_HOURS = {
    -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT", -4: "EDT", -3.5: "NST",
    -3: "ADT BRT ART", -2.5: "NDT", 0: "Z UT UTC GMT WET", 1: "CET BST WEST WAT MEZ", 2: "CEST EET SAST CAT MESZ",
    3: "EEST MSK EAT TRT IDT", 5: "PKT", 7: "WIB ICT", 8: "HKT SGT AWST MYT PHT", 9: "JST KST", 9.5: "ACST",
    10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_HOURS = {name: hours for hours, names in _NAMES_BY_HOURS.items() for name in names.split()}
_REGIONS = {
    "ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles",
    "EASTERN": "America/New_York", "PACIFIC": "America/Los_Angeles",
}  # fmt: skip
_OFFSET = re.compile(r"(?:GMT|UTC?)? ?([-+−]) ?(\d\d?)(?::?([0-5]\d))?", re.IGNORECASE)


@lru_cache(maxsize=256)
def zone_named(name: str) -> tzinfo | None:
    """The zone for `CEST`, `GMT+0100`, `-05:00` or `Europe/Paris`, or None if the name is unknown or ambiguous."""
    if (hours := _HOURS.get(name.upper())) is not None:
        return timezone(timedelta(hours=hours)) if hours else UTC
    if offset := _OFFSET.fullmatch(name):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(span if offset[1] == "+" else -span) if span <= timedelta(hours=14) else None
    region = _REGIONS.get(name.upper(), name)
    if "/" not in region:
        return None
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(region)
    except (KeyError, ValueError, OSError):
        return None


def in_zone(moment: datetime, name: str, home: tzinfo) -> datetime:
    """Give a wall-clock time the zone that was written after it. An abbreviation that `home` uses means `home`."""
    for fold in (0, 1):
        if (local := moment.replace(tzinfo=home, fold=fold)).tzname() == name.upper():
            return local
    if zone := zone_named(name):
        return moment.replace(tzinfo=zone)
    raise ValueError(f"the time zone {name} is unknown or ambiguous; name its region, as in --timezone Asia/Kolkata")
