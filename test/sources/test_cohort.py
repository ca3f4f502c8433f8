import pytest

from gait_pd.errors import InputError
from gait_pd.items.person import Person
from gait_pd.sources.cohort import read_cohort


def table(tmp_path, text):
    (tmp_path / "cohort.csv").write_text(text, encoding="utf-8-sig")
    return tmp_path / "cohort.csv"


def test_a_spreadsheet_s_table_is_understood(tmp_path):
    text = "Subject;Recording;Frontal;Height (cm);Age;Sex;Weight\n"
    text += "P01;walks\\à 1.mp4;b.mp4;165,5;70;Female;N/A\np01;c.npz\n"
    first, second = read_cohort(table(tmp_path, text))
    assert first.person == Person(height_m=1.655, age_y=70.0, sex="f")
    assert (first.inputs.lateral, first.inputs.frontal) == (tmp_path / "walks" / "à 1.mp4", tmp_path / "b.mp4")
    assert second.subject == first.subject
    assert (second.person, second.inputs.frontal) == (Person(), None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("subject,lateral,height_m\na,a.npz,5.6\n", "line 2: height_m is 5.6"),
        ("subject,lateral,height\na,a.npz,66\n", "line 2: height_m is 66"),
        ("subject,lateral,sex\na,a.npz,1\n", "line 2: sex"),
        ("subject,lateral,fps\na,a.json,-3\n", "line 2: fps"),
        ("subject,lateral\n,a.npz\n", "line 2: subject is empty"),
        ("subject,lateral\n", "no rows"),
        ("subject,video\na,a.mp4\n", "lateral or recording"),
    ],
)
def test_a_fault_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_cohort(table(tmp_path, text))
