import re
from dataclasses import replace

import pytest
from assessed import assessed, with_values

from gait_pd.items.results import Assessment, Measure, Screening
from gait_pd.measures.catalogue import CATALOGUE, CHARACTERISTICS
from gait_pd.report import wording
from gait_pd.report.printable import report_html


def test_is_self_contained_and_shows_everything():
    html = report_html(assessed(passes=6), "<script>alert(1)</script>")
    assert "<script" not in html
    assert not re.search(r"https?:|src=|url\(|\bnan\b", html)
    for part in (*(entry.label for entry in CHARACTERISTICS), "Knee flexion", "Footprints", "not a diagnosis", "Paul"):
        assert part in html


def test_every_measure_has_a_label():
    assert {measure.name for measure in assessed().measures} <= set(CATALOGUE)


def test_says_why_when_there_is_nothing_to_show():
    html = report_html(Assessment(0, 0, -1, "nobody", screening=Screening(reason="nobody was in view")))
    assert "Nobody was in view" in html
    assert "Footprints" not in html


def test_a_flag_comes_with_what_it_means():
    flag = Screening("parkinsonian", 0.9, drivers=("short steps",), sensitivity=0.966, specificity=0.922)
    html = report_html(replace(assessed(), screening=flag))
    assert "about 20 in 100 flags" in html
    assert "What weighed most: short steps" in html


@pytest.mark.parametrize(
    ("speed", "words"), [(1.2, "in the usual range"), (0.5, "slower than most"), (0.875, "at the edge")]
)
def test_the_lead_claims_no_more_than_the_interval_allows(speed, words):
    assert words in wording.lead(with_values(assessed(), step_velocity_mps=speed))[0]


def test_uncertainties_are_rounded_up():
    assert str(wording.reading(Measure("step_time_s", 0.5314, 0.0021))) == "531 ± 3 ms"
    assert str(wording.reading(Measure("step_length_m", 0.6714, 0.0201))) == "67.1 ± 2.1 cm"
