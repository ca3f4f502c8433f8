from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from assessed import assessed

from gait_pd.errors import InputError
from gait_pd.goal import Outcome
from gait_pd.report.access import check_token
from gait_pd.report.page import create_app
from gait_pd.report.session import Session
from gait_pd.report.store import Store

TOKEN = "correct-horse-battery"


@pytest.fixture
def session(tmp_path):
    run = Mock(feedback=SimpleNamespace(steps=18, target_steps=30, hint="Feet out of view"))
    return Session(Store(tmp_path / "store"), Mock(keypoints=None, **{"start.return_value": run}))


@pytest.fixture
def page(session):
    page = create_app(session).test_client()
    page.post("/residents", data={"pseudonym": "<b>Robin</b>"})
    return page


def start(page, **details):
    return page.post("/residents/1/start", data={"protocol": "walk", **details})


def end(session, assessment, error="", message=""):
    session.assessor.start.call_args.kwargs["on_done"](Outcome(error, message, assessment))


def test_a_walk_that_ends_with_no_page_open_is_saved(page, session):
    start(page, height_m="170", medication="off")
    assert session.assessor.start.call_args.args[2].height_m == 1.7
    assert page.get("/walk/state").json["steps"] == 18
    assert start(page).status_code == 400  # one at a time
    end(session, assessed())
    assert len(session.store.visits(1)) == 1
    text = page.get("/walk", follow_redirects=True).text
    assert "Walks at" in text
    assert "<b>Robin" not in text + page.get("/").text + page.get("/residents/1").text


def test_a_failed_walk_gives_the_reason_and_can_be_repeated(page, session):
    start(page, height_m="1,65")
    end(session, None, "too_few_steps", "only 2 steps were seen")
    assert "Only 2 steps were seen." in page.get("/walk").text
    assert session.store.visits(1) == []
    page.post("/walk/again")
    assert session.attempt.running
    assert session.attempt.person.height_m == 1.65


def test_a_result_that_cannot_be_saved_is_kept_until_it_can(page, session, tmp_path):
    start(page)
    (tmp_path / "store").rename(tmp_path / "away")
    end(session, assessed())
    assert "could not be saved" in page.get("/walk").text
    (tmp_path / "away").rename(tmp_path / "store")
    page.post("/walk/save")
    assert len(session.store.visits(1)) == 1


def test_a_height_given_afterwards_brings_the_speed(page, session):
    start(page)
    end(session, assessed(height_m=0))
    assert "m/s" not in page.get("/assessments/1").text
    page.post("/assessments/1", data={"height_m": assessed().person.height_m})
    speed = session.store.record(1).assessment.measure("step_velocity_mps").value
    assert speed == pytest.approx(assessed().measure("step_velocity_mps").value, rel=0.01)
    assert "step_velocity_mps" in session.store.visits(1)[0].values


@pytest.mark.parametrize("height", ["65", "tall", "nan", "1700"])
def test_a_bad_height_starts_nothing(page, session, height):
    response = start(page, height_m=height)
    assert response.status_code == 400
    assert "Height is" in response.text
    session.assessor.start.assert_not_called()


def test_export_and_delete(page, session):
    for _ in range(2):
        start(page)
        end(session, assessed())
    assert "No change beyond measurement error" in page.get("/residents/1").text
    assert len(page.get("/export").text.splitlines()) == 3
    page.post("/residents/1/delete")
    assert [page.get(path).status_code for path in ("/residents/1", "/assessments/1/report")] == [404, 404]
    assert "Robin" not in page.get("/walk", follow_redirects=True).text


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.example", "Origin": "http://other.example"},
    ],
)
def test_another_site_can_neither_read_nor_drive_it(page, session, headers):
    assert page.get("/export", headers=headers).status_code == 403
    assert page.post("/residents/1/delete", headers=headers).status_code == 403
    assert session.store.resident(1)
    assert "frame-ancestors 'none'" in page.get("/").headers["Content-Security-Policy"]


def test_any_other_address_needs_a_token(session):
    check_token("127.0.0.1", "")
    for token in ("", "short"):
        with pytest.raises(InputError, match="GAIT_PD_TOKEN"):
            check_token("0.0.0.0", token)
    page = create_app(session, TOKEN).test_client()
    assert [page.get(path).status_code for path in ("/", "/?token=wrong", "/walk/state")] == [401] * 3
    assert page.get(f"/?token={TOKEN}", follow_redirects=True).status_code == 200
    assert page.get("/export").status_code == 200
