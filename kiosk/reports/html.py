"""One self-contained page from a template. See `templates/base.html` for what pages share."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kiosk.reports import words
from kiosk.text import counted


def render(template: str, *styles: str, **values: object) -> bytes:
    """Fills in a template. Its policy allows only the `styles` files, and pictures as data.

    So a template has no `style` attributes: what varies is drawn as SVG.
    """
    folder = files(__package__) / "templates"
    style = "".join((folder / name).read_text("utf-8") for name in ("base.css", *styles))
    digest = b64encode(sha256(style.encode()).digest()).decode()
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "counted": counted,
        "percent": words.percent,
        "short_date": words.short_date,
        "long_date": words.long_date,
    }
    page = environment.get_template(template).render(values, style=Markup(style), digest=digest)
    return page.encode(errors="replace")
