from decimal import Decimal

import pytest

from crossfoot.core.errors import InputError
from crossfoot.settlement import query
from tests.settlement.reports import row, write

ID, NET, TIME, TYPE = "transactionId", "settlementAmountValue", "transactionCreationTime", "transactionType"
LONG = "20260801194010800100188000000000001"
ROWS = [
    row(id="a", net="9.50", time="2026-08-01T23:30:00-05:00", reference=LONG, paid="TRUE"),
    row(id="b", net="-20.00", type="REFUND", time="2026-08-02T09:00:00+08:00", reference=LONG[:-1] + "2"),
    row(id="c", net="1,000.00", reference="NULL"),
    row(id="d", net="9.5", reference="50%_off"),
]


@pytest.fixture
def find(tmp_path, small_pieces):
    path = write(tmp_path, ROWS)
    return lambda filters: query(path, filters=filters)


def cond(column, op, value=None):
    return {"column": column, "op": op, "value": value}


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        (cond(NET, "=", 9.5), "ad"),
        (cond(NET, "=", "9.5"), "d"),
        (cond(NET, "!=", 9.5), "bc"),
        (cond(NET, ">=", "1000"), "c"),
        (cond(NET, "NOT IN", [1000, "9.5"]), "ab"),
        (cond("referenceTransactionId", "=", int(LONG)), "a"),
        (cond("referenceTransactionId", "IS NULL"), "c"),
        (cond(TIME, "IS NOT NULL"), "ab"),
        (cond("referenceTransactionId", "LIKE", "2026%1%2"), "b"),
        (cond("referenceTransactionId", "LIKE", "5_%"), ""),
        (cond(TYPE, "LIKE", "refund"), ""),
        (cond("paid", "=", True), "a"),
        (cond(TIME, "<=", "2026-08-01"), "a"),
        (cond(TIME, ">", "2026-08-02T02:00:00Z"), "a"),
        ({"OR": [cond(ID, "=", "b"), {"AND": [cond(NET, ">", 0), cond(NET, "<", 10)]}]}, "abd"),
    ],
)
def test_where(find, condition, ids):
    result = find({"WHERE": condition})
    assert ("".join(each[ID] for each in result.rows), result.matched) == (ids, len(ids))


@pytest.mark.parametrize(
    ("order", "ids"),
    [
        ([{"column": NET}], "bad"),
        ([{"column": NET, "direction": "DESC"}], "cad"),
        ([{"column": TYPE, "direction": "DESC"}, {"column": ID, "direction": "DESC"}], "bdc"),
        ([{"column": TIME, "direction": "DESC"}], "abc"),
    ],
)
def test_order_limit_and_select(find, order, ids):
    result = find({"ORDER_BY": order, "LIMIT": 3, "SELECT": [TYPE, ID]})
    assert ("".join(each[ID] for each in result.rows), result.columns) == (ids, (ID, TYPE))


def every_function(*columns):
    functions = ("COUNT", "SUM", "AVG", "MIN", "MAX", "FIRST", "LAST")
    aggregations = [{"column": NET, "function": function, "alias": function} for function in functions]
    return {"GROUP_BY": {"columns": list(columns), "aggregations": aggregations}}


def test_every_function(find):
    payments, refunds = find(every_function(TYPE)).rows
    assert list(map(str, payments.values())) == [
        *("PAYMENT", "3", "1019.00", "339.6666666666666666666666667", "9.50", "1000.00", "9.50", "9.5")
    ]
    assert refunds["SUM"] == Decimal("-20.00")
    [nothing] = find(every_function() | {"WHERE": cond(ID, "=", "z")}).rows
    assert list(nothing.values()) == [0, 0, 0, None, None, None, None]


def test_a_fee_is_summed_in_its_own_currency(tmp_path):
    fee = "paymentMethodFeeAmountValue"
    path = write(tmp_path, [row(), row(fee_currency="JPY"), row(fee_currency="JPY")])
    grouping = {"columns": [], "aggregations": [{"column": fee, "function": "SUM"}]}
    with pytest.raises(InputError, match="Add paymentMethodFeeCurrency to the GROUP_BY"):
        query(path, filters={"GROUP_BY": grouping})
    result = query(path, filters={"GROUP_BY": grouping | {"columns": ["paymentMethodFeeCurrency"]}})
    assert [each[fee] for each in result.rows] == [-3, -6]


@pytest.mark.parametrize(
    ("filters", "words"),
    [
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('{"LIMIT": 1, "LIMIT": 2}', "twice"),
        ({"LIMIT": 0}, "1 or more"),
        ({"LIMIT": True}, "1 or more"),
        ({"SELECT": ["transactionID"]}, "Did you mean 'transactionId'"),
        ({"ORDER_BY": [{"column": NET, "dir": "ASC"}]}, "Did you mean 'direction'"),
        ({"WHERE": cond(NET, "like", "x")}, "Did you mean 'LIKE'"),
        ({"WHERE": cond(NET, "IN", 5)}, "needs a list"),
        ({"WHERE": cond(NET, "=")}, "IS NULL"),
        ({"WHERE": cond(NET, ">", "soon")}, "numbers or dates"),
        ({"WHERE": cond(ID, ">", 5)}, ":2: transactionId: 'a' is not a number"),
        ({"WHERE": {"AND": [cond(ID, "=", "a")]}}, "two or more"),
        ({"GROUP_BY": {"columns": []}}, "'aggregations' is missing"),
        (every_function(TYPE) | {"ORDER_BY": [{"column": NET}]}, "no column 'settlementAmountValue'"),
        ({"GROUP_BY": {"columns": [NET], "aggregations": [{"column": NET, "function": "SUM"}]}}, "alias"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_filter_says_what_is_wrong(find, filters, words):
    with pytest.raises(InputError, match=words):
        find(filters)


def test_files_with_different_columns(tmp_path):
    paths = write(tmp_path, [row(old="x")]), write(tmp_path, [row(new="y")], "SETTLEMENT_DETAIL_y.csv")
    assert query(*paths, filters={"SELECT": ["old", "new"]}).rows == ({"old": "x", "new": ""}, {"old": "", "new": "y"})
