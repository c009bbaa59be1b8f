"""Small periods, written as an accountant's tables."""

from crossfoot import fund

CHARTER = {
    "Fund": "Harbor market",
    "Period start": "2026-01-05",
    "Period end": "2026-02-01",
    "Rate": "3%",
    "Eligible spend": "media placement; creative production; consumer research; fund administration",
}
TABLES = {
    "stores": "Store,Franchisee,Sales,Remitted\nSTR-1,Avon Foods,40000,1200\n",
    "spend": "Id,Category,Payee,Amount\nA-1,media placement,Lantern,100\n",
}


def write_period(folder, charter=None, **tables):
    """A table given as None is left out."""
    folder.mkdir(parents=True)
    terms = "".join(f'{term},"{value}"\n' for term, value in (CHARTER | (charter or {})).items())
    for name, text in (TABLES | {"charter": f"Term,Value\n{terms}"} | tables).items():
        if text is not None:
            (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return folder


def checked(folder, charter=None, **tables):
    [result] = fund.check(write_period(folder, charter, **tables))
    return result
