import io

import numpy as np
import pandas as pd
import pytest

from simcore.files.spreadsheet import to_csv


@pytest.mark.parametrize("rows", [1, 2000, 4001])
def test_pandas_reads_back_a_table_of_any_length(rows):
    rng = np.random.default_rng(rows)
    table = pd.DataFrame(
        {
            "name": ["Köln", *rng.choice(['a "b", c', "two\nlines", None], rows - 1)],
            "count": np.arange(rows),
            "kwh": rng.choice([0.25, -1.5, np.nan], rows),
        }
    )
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(to_csv(table))), table)


def test_an_empty_table_is_its_header():
    assert to_csv(pd.DataFrame({"name": [], "=kwh": []})) == b"name,'=kwh\n"
