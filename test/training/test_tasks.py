import math
from pathlib import Path

import pytest

from gait_pd.errors import InputError
from gait_pd.sources.table import Row
from gait_pd.training.tasks import has_parkinson, yes_or_no


def row(**cells):
    return Row(Path("cohort.csv"), 2, cells, ",")


@pytest.mark.parametrize(
    "text", ["parkinson", "PARKINSON", " Parkinson's Disease", "Parkinson\u2019s", "PD", "PwPD", "1"]
)
def test_parkinson_in_any_case(text):
    assert has_parkinson(row(diagnosis=text)) == 1


@pytest.mark.parametrize("text", ["Healthy", "HC", "control", "knee_osteoarthritis", "Huntington", "non-PD", "0"])
def test_every_other_diagnosis_is_negative(text):
    assert has_parkinson(row(diagnosis=text)) == 0


@pytest.mark.parametrize("text", ["", "N/A", "unknown", "?"])
def test_an_unknown_diagnosis_is_no_label(text):
    assert math.isnan(has_parkinson(row(diagnosis=text)))


@pytest.mark.parametrize("text", ["parkinsen", "vascular parkinsonism", "PD (suspected)", "park"])
def test_a_doubtful_word_never_becomes_a_negative(text):
    with pytest.raises(InputError, match="line 2: diagnosis"):
        has_parkinson(row(diagnosis=text))


def test_yes_or_no():
    read = yes_or_no("medication", yes="off", no="on")
    assert [read(row(medication=text)) for text in ("OFF", "On")] == [1, 0]
    assert math.isnan(read(row()))
    with pytest.raises(InputError, match="choose from off, on"):
        read(row(medication="of"))
