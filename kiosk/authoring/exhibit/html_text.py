"""Takes the words out of the HTML that map editors write in a place's description."""

import re
from html import unescape

from lxml import etree
from lxml.html.defs import tags

_TAG = re.compile(rf"(?i)<!--|</[a-z][\w:]*>|<({'|'.join(sorted(tags))})(\s*/?|\s+[\w:-]+=[^<>]*)>")
_ENTITY = re.compile(r"&#?\w{1,32};")
_PARAGRAPHS = frozenset("p h1 h2 h3 h4 h5 h6 table ul ol dl blockquote pre hr figure".split())
_LINES = frozenset("br div li tr dt dd caption figcaption center address section article".split())
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def without_html(text: str) -> str:
    """The words, in their lines and paragraphs. Text with no tag or entity is left as it is."""
    if not _TAG.search(text):
        return _ENTITY.sub(lambda match: unescape(match[0]).replace("\xa0", " "), text)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(f"<body>{text}".encode(errors="replace"), parser)
    etree.strip_elements(root, "script", "style", "title", with_tail=False)
    # Where tags end the lines, the source's own line ends are only spaces. Its empty lines count.
    line_end = " " if any(each.tag in _PARAGRAPHS | _LINES for each in root.iter()) else "\n"
    lines = [""]
    for event, element in etree.iterwalk(root, ("start", "end")):
        tag, is_start = element.tag, event == "start"
        if tag in _PARAGRAPHS:
            lines += "", ""
        elif tag in _LINES and (lines[-1].strip() or (tag == "br" and is_start)):
            lines.append("")
        words = (element.text if is_start else element.tail) or ""
        words = words.translate(_RAISED) if tag == "sup" and is_start else words
        paragraphs = (each.replace("\n", line_end) for each in re.split(r"\n\s*\n", words))
        lines[-1] += " " * (tag in ("td", "th")) + "\n\n".join(paragraphs)
    tidy = (" ".join(line.split()) for line in "\n".join(lines).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(tidy)).strip()
