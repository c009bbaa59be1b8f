"""Self-contained, printable pages. Everything put in one is escaped, and a page loads nothing and runs no script.

    write_page(render_page("crossfoot.settlement", "report.html", title="March payouts", fees=table), path, inputs)

The template is in that package's `templates/` folder:

    {% extends "page.html" %}
    {% import "parts.html" as parts %}
    {% block subtitle %}Two files, in USD{% endblock %}
    {% block body %}
      <dl class="facts">{{ parts.fact("Net", net | money("USD")) }}</dl>
      {{ parts.badge("Balanced", "good") }} {{ parts.quote(evidence) }} <figure>{{ chart }}</figure>
      {{ parts.table(fees) }}
    {% endblock %}

`parts.table` draws a `crossfoot.render.table.Table`. The filters are `money(currency)` (an `int` is cents, a `Decimal`
whole units), `percent` (of a fraction) and `count(noun)`. `templates/page.css` names the classes and colours.
"""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from crossfoot.core.files import StrPath, writing
from crossfoot.core.money import percent
from crossfoot.render.table import Money, is_subtotal, shown
from crossfoot.render.text import count, printable


def stylesheet() -> str:
    return files("crossfoot.render").joinpath("templates/page.css").read_text(encoding="utf-8")


@cache
def environment(package: str) -> Environment:
    """Jinja over `package`'s templates and the shared ones, with the filters."""
    made = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("crossfoot.render")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    made.filters.update(money=_money, percent=percent, count=count, shown=shown)
    made.tests.update(subtotal=is_subtotal)
    made.globals.update(stylesheet=Markup(stylesheet()))
    return made


def render_page(package: str, template: str, *, title: str, **context: object) -> str:
    return environment(package).get_template(template).render(title=title, **context)


def write_page(page: str, path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    """Write the page whole or not at all, and never over one of `inputs`."""
    with writing(path, inputs) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _money(amount: int | Decimal, currency: str) -> str:
    return str(Money.of(amount, currency) if isinstance(amount, int) else Money(amount, currency))


def _printable(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
