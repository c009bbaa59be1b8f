"""The portfolio's parameters, which its pages and the API share."""

from datetime import date
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field, model_validator

from crossfoot.fund.result import Action, Position
from crossfoot.history.portfolio import Order, Selection


class Filters(BaseModel):
    search: str = Field("", max_length=200, description="Words that must all stand in the id, brand or market.")
    position: Position | None = None
    action: Action | None = None
    provisional: bool = Field(False, description="Only the periods that need review.")
    since: date | None = Field(None, description="Periods that end on or after this day.")
    until: date | None = Field(None, description="Periods that end on or before this day.")
    run: int | None = Field(None, ge=1, le=2**53, description="This run's results, in place of each period's latest.")
    order: Order = "attention"
    page: int = Field(1, ge=1, description="Fifty periods make a page.")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, object]) -> dict[str, object]:
        """A form sends the fields that were left empty, too."""
        return {name: value for name, value in given.items() if value != ""}

    @property
    def selection(self) -> Selection:
        return Selection(**self.model_dump(exclude={"order", "page"}))


FiltersQuery = Annotated[Filters, Query()]
