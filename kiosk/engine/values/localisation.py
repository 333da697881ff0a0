"""Plurals, numbers and dates in the story's language. Babel is loaded only if they are used."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from datetime import datetime
from decimal import ROUND_HALF_UP, localcontext
from typing import TYPE_CHECKING

from kiosk.engine.values.dates import moment_of
from kiosk.engine.values.types import FaultError, Value, bounded, number, show, to_number

if TYPE_CHECKING:
    from babel import Locale

Named = Mapping[str, Value]

_ENGLISH_ORDINALS = {"one": "{}st", "two": "{}nd", "few": "{}rd", "other": "{}th"}
_STYLES = ("short", "medium", "long", "full")


def select(value: Value, forms: Named) -> Value:
    return _filled(forms, show(value), value)


def plural(language: str, count: Value, forms: Named) -> Value:
    amount = number(count)
    is_zero = amount == 0 and "zero" in forms
    return _filled(forms, "zero" if is_zero else _locale(language).plural_form(amount), amount)


def ordinal(language: str, place: Value, forms: Named) -> Value:
    locale = _locale(language)
    forms = forms or (_ENGLISH_ORDINALS if locale.language == "en" else {"other": "{}"})
    return _filled(forms, locale.ordinal_form(number(place)), format_number(language, place, {}))


def format_number(language: str, value: Value, options: Named) -> Value:
    locale, style = _locale(language), options.get("style")
    currency = show(options.get("currency")).upper() if style == "currency" else None
    pattern = copy(
        locale.currency_formats["standard"]
        if currency
        else (locale.percent_formats if style == "percent" else locale.decimal_formats)[None]
    )
    least, most = (to_number(options.get(f"{end}imumFractionDigits")) for end in ("min", "max"))
    if least is not None:
        pattern.frac_prec = (_digits(least), max(_digits(least), pattern.frac_prec[1]))
    if most is not None:
        pattern.frac_prec = (min(_digits(most), pattern.frac_prec[0]), _digits(most))
    with suppress(ArithmeticError), localcontext(rounding=ROUND_HALF_UP):
        own_digits = least is None and most is None
        return str(pattern.apply(number(value), locale, currency or None, own_digits))
    return show(value)


def format_instant(
    language: str, instant: datetime, style: Value, *, date: bool, time: bool
) -> str:
    from babel import dates

    if style == "iso":
        whole = moment_of(instant).source
        return whole if date and time else whole[:10] if date else whole[11:19]
    locale, length = _locale(language), show(style) if style in _STYLES else "medium"
    if date and time:
        return dates.format_datetime(instant, length, locale=locale)
    return (dates.format_date if date else dates.format_time)(instant, length, locale=locale)


def calendar_name(instant: datetime, names: Named) -> Value:
    for unit, index in (("month", instant.month - 1), ("weekday", instant.weekday())):
        if unit in names and index < len(words := show(names[unit]).split(",")):
            return words[index].strip()
    return names.get("era")


def _filled(forms: Named, key: str, value: Value) -> Value:
    form = forms.get(key, forms.get("other"))
    if form is None:
        raise FaultError("eval/select-no-match")
    return bounded(show(form).replace("{}", show(value), 100)) if isinstance(form, str) else form


def _digits(count: float) -> int:
    return min(15, max(0, int(count)))


def _locale(language: str) -> Locale:
    from babel import Locale, UnknownLocaleError

    tag = language.replace("_", "-")
    for attempt in (tag, tag.partition("-")[0]):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(attempt, sep="-")
    return Locale("en")
