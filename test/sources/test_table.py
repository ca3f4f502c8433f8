import math

import pytest

from gait_pd.errors import InputError
from gait_pd.sources import table
from gait_pd.sources.table import read_table


def rows(tmp_path, content):
    path = tmp_path / "cohort.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(row.text("subject"), row.number("height_m")) for row in read_table(path, ["subject", "height_m"])]


@pytest.mark.parametrize(
    "content",
    [
        "subject,height_m\nZoë,1.65\n",
        "\ufeffSubject;Height (m)\r\nZoë;1,65\r\n;\r\n",
        "My cohort, spring\n\nSUBJECT\tHEIGHT_M\n\n Zoë \t1.65",
        'sep=,\nheightM,subject,\n"1,65", "Zoë",\n',
        "subject,height_m\rZoë,1.65\rsubject,height_m\r",
    ],
)
def test_reads_a_table_however_it_was_saved(tmp_path, content):
    assert rows(tmp_path, content) == [("Zoë", 1.65)]


@pytest.mark.parametrize("cell", ["", "NA", "#N/A", "nan"])
def test_a_blank_is_unknown(tmp_path, cell):
    assert math.isnan(rows(tmp_path, f"subject,height_m\na,{cell}\n")[0][1])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("subject,height_m\na,tall\n", "line 2: height_m is 'tall'"),
        ('subject,height_m\na,"1,650"\n', "decimals or thousands"),
        ("subject,height_m\na,1,65\n", "line 2: it has 3 cells"),
        ("subject,height_m,Subject\na,1,b\n", "two columns named subject"),
        ("name,height_m\na,1\n", "no header with the columns subject"),
        ('subject,height_m\n"a,1\nb,2\n', "unexpected end of data"),
        ("subject,height_m\nZoë,1\n".encode("cp1252"), "save it as CSV UTF-8"),
    ],
)
def test_names_what_is_wrong(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        rows(tmp_path, content)


def test_refuses_a_table_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="limit"):
        rows(tmp_path, "subject,height_m\na,1\n")
