"""Finds what is untranslated, stale or mistaken in a story's translations."""

from collections import Counter
from collections.abc import Iterator

from kiosk.diagnostics import MOST_PER_CODE, Diagnostic, Severity
from kiosk.package.story import Story
from kiosk.package.translations import Translation, keeps_placeholders, key_of
from kiosk.rea.source import Position
from kiosk.rea.translator import SourceText, Translator
from kiosk.text import shortened


def check_translations(story: Story) -> Iterator[Diagnostic]:
    for language, translated in story.translations.items():
        assert translated.translator
        translated.compile()  # That is when its translator is asked for each text.
        counts: Counter[str] = Counter()
        for each in _check(language, story.package.translations[language], translated.translator):
            counts[each.code] += 1
            if counts[each.code] <= MOST_PER_CODE:
                yield each
    for words in story.package.kiosk_words.values():
        for entry in words.catalogue:
            if entry.id and any(entry.string or ()) and not keeps_placeholders(entry):
                message = f"The translation of {_quoted(key_of(entry)[1])} has other placeholders."
                place = words.file.path, entry.lineno or 1
                yield _at(place, "mistake", "warning", message, "It is passed over.")


def position_of(source: SourceText) -> Position:
    """Where a text begins in its file, if its first words can be found."""
    file, start = source.position
    return Position(file, max(start, file.text.find(source.literal.partition("\n")[0][:20], start)))


def _check(language: str, translation: Translation, translator: Translator) -> Iterator[Diagnostic]:
    used = set(map(translator.entry_for, translator.asked))
    update = f"Run wayside translate STORY {language}, and then"
    waiting = set()
    for entry in translation.catalogue:
        key = key_of(entry)
        place, quote = (translation.file.path, entry.lineno or 1), _quoted(key[1])
        if mistake := translator.mistakes.get(key):
            message = f"The translation of {quote} {mistake}."
            yield _at(place, "mistake", "warning", message, "The original is shown instead.")
        elif entry.id and entry.string and entry.fuzzy:
            waiting.add(key)
            message = f"The translation of {quote} needs work, so the original is shown."
            yield _at(place, "stale", "warning", message, "Correct it, and take off “fuzzy”.")
        elif key in translation.texts and key not in used:
            message = f"The story no longer says {quote}."
            yield _at(place, "stale", "warning", message, f"{update} correct what has changed.")
    for key, source in translator.asked.items():
        if not (source.is_optional or translator.entry_for(key) or key in waiting):
            at, message = (
                position_of(source),
                f"{_quoted(key[1])} is not translated into {language}.",
            )
            hint = f"{update} fill in {translation.file.path}."
            yield _at((at.file.path, at.line), "untranslated", "info", message, hint)


def _at(place: tuple[str, int], code: str, level: Severity, message: str, hint: str) -> Diagnostic:
    return Diagnostic(f"translation/{code}", level, *place, 1, message, hint)


def _quoted(text: str) -> str:
    return f"“{shortened(' '.join(text.split()))}”"
