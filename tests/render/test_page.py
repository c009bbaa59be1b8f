from decimal import Decimal

import pytest
from defusedxml.ElementTree import fromstring

from crossfoot.render.charts import bars, grouped_bars, waterfall
from crossfoot.render.page import environment
from crossfoot.render.table import Column, Money, Table

MARKUP = '<script>alert("x")</script>'
SVG = "{http://www.w3.org/2000/svg}"


def page(body, **context):
    frame = '{% extends "page.html" %}{% import "parts.html" as parts %}{% block body %}' + body + "{% endblock %}"
    return environment("crossfoot.render").from_string(frame).render({"title": "T"} | context)


def boxes(chart):
    found = fromstring(chart).iter(f"{SVG}rect")
    return [{name: float(box.get(name)) for name in ("x", "y", "width", "height")} for box in found]


def test_markup_stays_text_wherever_it_is_put():
    table = Table(MARKUP, [Column(MARKUP)], [[MARKUP + "\u202e"]], note=MARKUP)
    chart = bars(MARKUP, [(MARKUP, Decimal(1))], "USD")
    html = page("{{ parts.table(table) }}{{ parts.badge(title) }}{{ chart }}", title=MARKUP, table=table, chart=chart)
    assert "<script" not in html
    assert "\u202e" not in html
    assert "&lt;script&gt;" in html


def test_filters():
    body = '[{{ -123450 | money("USD") }} {{ 500 | money("JPY") }} {{ fee | money("USD") }} {{ fee | percent }}]'
    assert "[-1,234.50 500 0.0275 2.75%]" in page(body, fee=Decimal("0.027500"))


def test_a_table_shows_its_total_or_says_that_it_is_empty():
    columns = [Column("Name"), Column("Amount", total=True)]
    rows = [["a", Money.of(100_010, "USD")], ["b", Money.of(20, "USD")]]
    assert "1,000.30" in page("{{ parts.table(table) }}", table=Table("T", columns, rows)).partition("<tfoot>")[2]
    assert "Nothing here." in page("{{ parts.table(table) }}", table=Table("T", columns, [], empty="Nothing here."))


def test_a_waterfall_steps_down_from_gross_to_net():
    chart = waterfall("Payout", [("Gross", Decimal(1000)), ("Fees", Decimal(-250))], ("Net", Decimal(750)), "USD")
    gross, fees, net = boxes(chart)
    assert fees["width"] == pytest.approx(gross["width"] / 4, abs=0.1)
    assert fees["x"] == pytest.approx(net["x"] + net["width"], abs=0.1)
    assert fromstring(chart).findtext(f"{SVG}desc") == "In USD. Gross: 1,000.00; Fees: -250.00; Net: 750.00."


def test_grouped_bars_stand_on_zero():
    up, down, *_ = boxes(grouped_bars("T", ["P1"], {"In": [Decimal(200)], "Out": [Decimal(-100)]}, "USD"))
    assert up["y"] + up["height"] == pytest.approx(down["y"], abs=0.1)
    assert up["height"] == pytest.approx(2 * down["height"], abs=0.2)


@pytest.mark.parametrize("amount", ["0", "0.01", "-5", "1e20"])
def test_any_amount_is_drawn_inside_the_frame(amount):
    for chart in bars("T", [("a", Decimal(amount))], "USD"), grouped_bars("T", ["a"], {"s": [Decimal(amount)]}, "USD"):
        assert all(box["x"] >= 0 and box["y"] >= 0 and box["x"] + box["width"] <= 760 for box in boxes(chart))


def test_nothing_to_draw_is_no_chart():
    assert bars("T", [], "USD") == grouped_bars("T", [], {}, "USD") == ""
