"""Distances and times as the report gives them."""

from kiosk.reports.words import duration


def distance(metres: float) -> str:
    if metres >= 999.5:
        return f"{metres / 1000:,.{0 if metres >= 99_950 else 1}f} km".replace(".0 ", " ")
    return "under 1 m" if 0 < metres < 1 else f"{metres:.0f} m"


def hours(seconds: float) -> str:
    whole, minutes = divmod(round(seconds / 60), 60)
    return f"{whole:,} h {minutes} min".removesuffix(" 0 min") if whole else duration(seconds)
