from dataclasses import replace
from math import nan

import pytest

from gait_pd.items.person import Person
from gait_pd.items.results import Assessment, Classification, Measure
from gait_pd.items.walk import Quality
from gait_pd.screening.fall_risk import fall_risk


def walk(fell="", froze="", speed=nan, time_s=nan):
    measures = Measure("step_velocity_mps", speed, 0.04), Measure("timed_up_and_go_s", time_s, 0.5)
    return Assessment(0, 0, 0, "ok", Person(fell_last_year=fell, froze_last_month=froze), measures=measures)


@pytest.mark.parametrize(
    ("fell", "froze", "speed", "start"),
    [
        ("no", "no", 1.3, "Low risk: 17%"),
        ("no", "no", 0.9, "Medium risk: 51%"),
        ("yes", "no", 1.3, "Medium risk: 51%"),
        ("yes", "no", 0.9, "High risk: 85%"),
        ("yes", "yes", nan, "High risk: 85%"),
        ("no", "no", 1.11, "Low or medium risk: 17% or 51%"),
    ],
)
def test_the_three_test_tool(fell, froze, speed, start):
    risk = fall_risk(walk(fell, froze, speed))[0]
    assert risk.result.startswith(start) and not risk.missing


def test_a_rule_that_cannot_be_applied_says_what_it_lacks():
    tool, timed = fall_risk(walk(froze="no"))
    assert (tool.result, tool.missing) == ("", "whether they fell in the last year, walking speed")
    assert not timed.result and "Timed Up and Go" in timed.missing
    broken = replace(walk("no", "no", 1.3, 9), quality=Quality(broken="frames were lost"))
    assert not any(risk.result for risk in fall_risk(broken))


@pytest.mark.parametrize(("time_s", "word"), [(9, "under"), (11.6, "within measurement error"), (14, "over")])
def test_the_timed_up_and_go_cut_off(time_s, word):
    assert word in fall_risk(walk(time_s=time_s))[1].result


def test_a_trained_head_is_added_and_owns_up_to_simulated_data():
    head = Classification(0, 0, "falls", "1", "fall_history", "clip", 0, 2, 0.9, simulated=True)
    risk = fall_risk(replace(walk(), findings=(head,)))[2]
    assert risk.source == "falls@1" and "is like" in risk.result and "simulated" in risk.result
    assert fall_risk(replace(walk(), findings=(replace(head, novelty=2),)))[2].missing
