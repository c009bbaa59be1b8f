"""Runs, their inputs and results, and people's decisions."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _text(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table("runs", sa.Column("id", sa.Integer, primary_key=True), *_text("saved_at", "release", "request"))
    op.create_table(
        "files", sa.Column("sha256", sa.Text, primary_key=True), sa.Column("data", sa.LargeBinary, nullable=False)
    )
    op.create_table(
        "periods",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("run", sa.Integer, sa.ForeignKey("runs.id"), nullable=False, index=True),
        sa.Column("identity", sa.Text, nullable=False, index=True),
        sa.Column("latest", sa.Boolean, nullable=False),
        *_text("digest", "name", "brand", "fund", "search"),
        sa.Column("period_start", sa.Date, nullable=False),
        sa.Column("period_end", sa.Date, nullable=False),
        *_text("currency", "finding", "position", "action"),
        sa.Column("provisional", sa.Boolean, nullable=False),
        *_text("shortfall_cents", "ineligible_cents"),
    )
    op.create_table(
        "results", sa.Column("period", sa.Integer, sa.ForeignKey("periods.id"), primary_key=True), *_text("result")
    )
    op.create_table(
        "errors",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("run", sa.Integer, sa.ForeignKey("runs.id"), nullable=False, index=True),
        *_text("error"),
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("period", sa.Integer, sa.ForeignKey("periods.id"), nullable=False),
        *_text("decision"),
    )
    op.create_table(
        "withdrawals",
        sa.Column("period", sa.Integer, sa.ForeignKey("periods.id"), primary_key=True),
        *_text("withdrawn_at", "reason"),
    )
    for table in ("decisions", "withdrawals"):
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER {table}_refuse_{change} BEFORE {change} ON {table} "
                f"BEGIN SELECT RAISE(ABORT, '{table} are append-only'); END"
            )
