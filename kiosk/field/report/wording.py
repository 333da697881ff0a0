"""Distances and times as the report gives them."""


def distance(metres: float) -> str:
    if metres >= 999.5:
        return f"{metres / 1000:,.{0 if metres >= 99_950 else 1}f} km".replace(".0 ", " ")
    return "under 1 m" if 0 < metres < 1 else f"{metres:.0f} m"


def elapsed(seconds: float) -> str:
    minutes, rest = divmod(max(0, round(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
