from decimal import Decimal

from crossfoot.audit import Document, check_values
from crossfoot.core.figures import Aliases, Binding, Figures


def figures(*rows, **aliases):
    """`figures(("Oak", "revenue", "100"), metrics={"revenue": ["sales"]})`"""
    return Figures(tuple(Binding(row[0], row[1], Decimal(row[2]), *row[3:]) for row in rows), Aliases(**aliases))


def audited(text, true, scope="narrative", name="memo.md"):
    return check_values(Document(name, text), true, scope=scope)


def found(findings):
    return [finding.found for finding in findings]
