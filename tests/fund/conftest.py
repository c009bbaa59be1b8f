from itertools import count

import pytest

from tests.fund import write_folder


@pytest.fixture
def period(tmp_path):
    """Writes a folder of tables, and returns its path."""
    numbers = count(1)
    return lambda charter=None, **tables: write_folder(tmp_path / f"q{next(numbers)}", charter, **tables)
