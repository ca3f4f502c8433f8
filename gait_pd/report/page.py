"""The operator's page."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from flask import Blueprint, Flask, Response, abort, current_app, redirect, request, url_for
from werkzeug.exceptions import HTTPException

from gait_pd.errors import InputError
from gait_pd.items.person import Person, height_in_metres
from gait_pd.report import trends
from gait_pd.report.access import guard
from gait_pd.report.export import export_csv
from gait_pd.report.printable import report_html, templates
from gait_pd.report.session import Session
from gait_pd.report.wording import PROTOCOLS
from gait_pd.screening.refine import refine
from gait_pd.skeleton import BONES, JOINTS

T = TypeVar("T")
pages = Blueprint("pages", __name__)
_ID = "int(max=9223372036854775807)"
_FIELDS = {"height_m": "Height", "age_y": "Age", "weight_kg": "Weight", "shoe_size_eu": "Shoe size"}


def create_app(session: Session, token: str = "") -> Flask:
    app = Flask(__name__)
    app.config.update(SESSION=session, MAX_CONTENT_LENGTH=16_384)
    guard(app, token)
    app.register_blueprint(pages)
    return app


@pages.get("/")
def home() -> str:
    return _render("home.html", residents=_session().store.residents())


@pages.post("/residents")
def add_resident() -> Any:
    return redirect(url_for(".resident", number=_session().store.add(request.form["pseudonym"])), 303)


@pages.get(f"/residents/<{_ID}:number>")
def resident(number: int) -> str:
    store = _session().store
    who, visits = _found(store.resident(number)), store.visits(number)
    protocol, person = _usual(visits)
    found = {"trends": trends.trends(visits), "on_off": trends.on_against_off(visits)}
    return _render("resident.html", resident=who, visits=visits, protocol=protocol, person=person, **found)


@pages.post(f"/residents/<{_ID}:number>/start")
def start(number: int) -> Any:
    if (protocol := request.form["protocol"]) not in PROTOCOLS:
        abort(400)
    _session().start(_found(_session().store.resident(number)), protocol, _person(request.form))
    return redirect(url_for(".walk"), 303)


@pages.post(f"/residents/<{_ID}:number>/delete")
def delete_resident(number: int) -> Any:
    _session().forget(number)
    _session().store.delete(number)
    return redirect(url_for(".home"), 303)


@pages.get("/walk")
def walk() -> Any:
    if not (attempt := _session().attempt):
        return redirect(url_for(".home"))
    if attempt.record_id:
        return redirect(url_for(".result", number=attempt.record_id))
    return _render("walk.html" if attempt.running else "again.html", attempt=attempt)


@pages.get("/walk/state")
def walk_state() -> dict[str, Any]:
    attempt, seen = _session().attempt, _session().assessor.keypoints
    if not (attempt and attempt.running and attempt.run):
        return {"running": False}
    feedback = attempt.run.feedback
    state = {"running": True, "steps": feedback.steps, "target": feedback.target_steps, "hint": feedback.hint}
    if seen:
        xy = seen.points[:, :2].round().tolist()
        bones = [(JOINTS[a].partition("_")[0], *xy[a], *xy[b]) for a, b in BONES if math.isfinite(sum(xy[a] + xy[b]))]
        head = xy[0] if math.isfinite(sum(xy[0])) else None
        state |= {"size": [seen.image_width, seen.image_height], "bones": bones, "head": head}
    return state


@pages.post("/walk/<any(cancel, finish, again, save):action>")
def act_on_walk(action: str) -> Any:
    session = _session()
    if attempt := session.attempt:
        if action == "again":
            session.start(attempt.resident, attempt.protocol, attempt.person)
        elif action == "save" and attempt.unsaved:
            session.save(attempt, attempt.unsaved)
        elif action == "finish" and attempt.run:
            attempt.run.finish()
        elif action == "cancel" and attempt.run:
            attempt.run.cancel()
    return redirect(url_for(".walk"), 303)


@pages.get(f"/assessments/<{_ID}:number>")
def result(number: int) -> str:
    return _render("result.html", record=_found(_session().store.record(number)))


@pages.post(f"/assessments/<{_ID}:number>")
def refine_result(number: int) -> Any:
    record = _found(_session().store.record(number))
    _session().store.replace(number, refine(record.assessment, _person(request.form)))
    return redirect(url_for(".result", number=number), 303)


@pages.post(f"/assessments/<{_ID}:number>/delete")
def delete_result(number: int) -> Any:
    record = _found(_session().store.record(number))
    _session().store.delete_record(number)
    return redirect(url_for(".resident", number=record.resident.id), 303)


@pages.get(f"/assessments/<{_ID}:number>/report")
def report(number: int) -> str:
    record = _found(_session().store.record(number))
    return report_html(record.assessment, record.resident.pseudonym, record.recorded_at)


@pages.get("/export")
@pages.get(f"/residents/<{_ID}:number>/export")
def export(number: int | None = None) -> Response:
    store = _session().store
    residents = store.residents() if number is None else [_found(store.resident(number))]
    headers = {"Content-Disposition": "attachment; filename=assessments.csv"}
    return Response(export_csv(store, residents), mimetype="text/csv", headers=headers)


@pages.app_errorhandler(InputError)
def refuse(error: InputError) -> tuple[str, int]:
    return _render("problem.html", problem=str(error)), 400


@pages.app_errorhandler(404)
def not_found(error: HTTPException) -> tuple[str, int]:
    return _render("problem.html", problem="there is no such page; it may have been deleted"), 404


def _session() -> Session:
    return current_app.config["SESSION"]


def _render(template: str, **values: Any) -> str:
    attempt = _session().attempt
    under_way = attempt if attempt and (attempt.running or attempt.unsaved) else None
    return templates().get_template(template).render(url=url_for, under_way=under_way, **values)


def _found(thing: T | None) -> T:
    return abort(404) if thing is None else thing


def _usual(visits: list[trends.Visit]) -> tuple[str, Person]:
    """The last visit's protocol and details, without the answers that go stale."""
    if not visits or not (record := _session().store.record(visits[-1].id)):
        return "walk", Person()
    person = record.assessment.person
    medication = "none" if person.medication == "none" else ""
    return record.protocol, replace(person, medication=medication, fell_last_year="", froze_last_month="")


def _person(form: Mapping[str, str]) -> Person:
    values: dict[str, Any] = {}
    for name, declared in Person.declarations().items():
        if text := form.get(name, "").strip():
            try:
                values[name] = text if declared.choices else float(text.replace(",", "."))
            except ValueError:
                raise InputError(f"{_FIELDS[name]} is {text!r}, which is not a number") from None
            if name == "height_m":
                values[name] = height_in_metres(values[name])
                if not 0.8 <= values[name] <= 2.5:
                    raise InputError(f"Height is {text}; give it in centimetres, such as 165")
            declared.check(_FIELDS.get(name, name), values[name])
    return Person(**values)
