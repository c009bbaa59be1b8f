import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossfoot.prose.blocks import blocks
from crossfoot.prose.stems import stems


def layout(text, **options):
    return [
        (block.kind, [cell.of(text) for cell in block.cells] or text[block.start : block.end])
        for block in blocks(text, **options)
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markdown(newline):
    lines = [
        "# Title",
        "One",
        "two.",
        "",
        "- a",
        "  b",
        "1. c",
        "",
        "| x | y \\| z |",
        "|-|-:|",
        "| | 2 |",
        "~~~",
        "# no",
    ]
    assert layout(newline.join(lines)) == [
        ("heading", "Title"),
        ("paragraph", f"One{newline}two."),
        ("item", f"a{newline}  b"),
        ("item", "c"),
        ("header", ["x", "y \\| z"]),
        ("row", ["", "2"]),
        ("code", f"~~~{newline}# no"),
    ]


def test_plain_text():
    text = (
        "SUMMARY\nRevenue: $5\nCash: $6\n\n          Sales    Cash\nOak       1,200     300\nElm                 400\n"
    )
    assert layout(text, indented_code=False) == [
        ("heading", "SUMMARY"),
        ("item", "Revenue: $5"),
        ("item", "Cash: $6"),
        ("header", ["", "Sales", "Cash"]),
        ("row", ["Oak", "1,200", "300"]),
        ("row", ["Elm", "", "400"]),
    ]


def test_an_indent_is_code_only_in_markdown():
    assert layout("    Oak took $5.") == [("code", "Oak took $5.")]
    assert layout("    Oak took $5.", indented_code=False) == [("paragraph", "Oak took $5.")]


@given(st.text("a1 \t\n|-#`>:.A", max_size=50))
def test_blocks_are_in_order(text):
    edges = [edge for block in blocks(text) for edge in (block.start, block.end)]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    "forms",
    ["accrual accrued accruals", "capitalize capitalised", "reconciled reconciliation", "fee fees", "tax taxes"],
)
def test_stems(forms):
    assert len(set(stems(f"the {forms} 12"))) == 1
