"""Every table and the plot of docs/accuracy.md, on people whom the event network did not see.

usage: python benchmarks/accuracy.py DATA --models DIR [--plot docs/images/agreement.png]

DIR keeps one event model for each fold. Those that are not there yet are trained, a quarter as long as the
shipped one.
"""

import json
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from filmed_walks import Conditions, film_walk, true_measures
from matplotlib.figure import Figure

from gait_pd.items.keypoints import LATERAL, Clip
from gait_pd.items.person import Person
from gait_pd.items.walk import Step
from gait_pd.measures.catalogue import CATALOGUE
from gait_pd.measures.pool import measure_walk
from gait_pd.pipeline import Config, Item, segments
from gait_pd.skeleton import SIDES
from gait_pd.sources.recording import read_recording
from gait_pd.steps.body import RATE_HZ, ROWS, Body
from gait_pd.steps.cycles import cmsa_net_landings
from gait_pd.steps.events import STRIKE, TOE_OFF
from gait_pd.steps.settings import StepsSettings
from gait_pd.training.events.mocap import Motion, read_trials
from gait_pd.training.events.samples import Film, read_films
from gait_pd.training.events.train import FOLDS, folds_of, train

MATCH_S = 0.15
SETUPS = HEIGHT, CAMERA, PAIR = "Side view and height", "One mounted camera", "Calibrated pair"
STRESSES = {
    "15 fps": Conditions(fps=15),
    "60 fps": Conditions(fps=60),
    "30 fps, a fifth dropped": Conditions(dropped=0.2),
    "30 fps, no heels or toes": Conditions(feet=False),
}
TIMES = {"Heel strike": "heel_strike_s", "Toe-off": "toe_off_s", "Step time": "step_time_s"}
_STORED = "side", "start_s", "toe_off_s", "heel_strike_s", "step_time_s"
UNITS = {"s": (1000, "ms"), "m": (100, "cm"), "m/s": (100, "cm/s")}


@dataclass(frozen=True)
class Outcome:
    group: str  # empty where only the events are known
    pairs: list[tuple[Step, Step]]  # true and found
    missed: list[bool]
    invented: list[bool]
    measures: dict[str, tuple[float, float, float]]  # true, found and uncertainty
    landings: list[np.ndarray]  # the paper's, for each side
    truth: list[Step]


def analyse(items: Iterable[Item], person: Person, model: Path, truth: list[Step], group: str) -> Outcome:
    found = list(segments(items, Config(steps=StepsSettings(event_model=str(model))), person))
    steps, clip = [step for segment in found for step in segment.steps], Clip()
    for segment in found:
        clip = clip.followed_by(segment.lateral)
    usable = [step for step in steps if not step.excluded]
    near = np.array(
        [[s.side == t.side and abs(s.heel_strike_s - t.heel_strike_s) <= MATCH_S for s in usable] for t in truth]
    )
    pairs = [(truth[row], usable[column]) for row, column in np.argwhere(near)]
    labelled = [any(t.start_s + MATCH_S < s.heel_strike_s < t.heel_strike_s + MATCH_S for t in truth) for s in usable]
    needed = [not step.excluded for step in truth]
    true = true_measures([step for step, _ in pairs]) if group else {}
    measures = {
        m.name: (true[m.name], m.value, m.uncertainty)
        for m in measure_walk(steps, (), found[-1].scale)
        if m.name in true
    }
    body = Body.of(clip.time_s, clip.points[:, ROWS, :2], np.arange(0, clip.time_s[-1], 1 / RATE_HZ))
    landings = [cmsa_net_landings(body, side) for side in (0, 1)]
    return Outcome(
        group, pairs, [*~near.any(axis=1)[needed]], [*~near.any(axis=0)[labelled]], measures, landings, truth
    )


def filmed(trials: Sequence[Motion], models: dict[str, Path], setup: str, conditions: Conditions) -> list[Outcome]:
    outcomes = []
    for (number, trial), seed in product(enumerate(trials), range(2)):
        walk = film_walk(trial, conditions, (number, seed))
        views = list(walk.frames) if setup == PAIR else [LATERAL]
        items = [walk.cameras[view] for view in views if setup != HEIGHT]
        items += [frame for frames in zip(*(walk.frames[view] for view in views), strict=True) for frame in frames]
        person = Person(height_m=trial.height_m * (setup == HEIGHT))
        outcomes.append(analyse(items, person, models[trial.subject], walk.steps, trial.group))
    return outcomes


def stored(folder: Path, models: dict[str, Path]) -> list[Outcome]:
    """The healthy walks of a folder that was filmed beforehand, from the side."""
    outcomes = []
    for path in sorted(folder.glob("*/truth.json")):
        truth = json.loads(path.read_text())
        if truth["group"] == "healthy":
            steps = [
                Step(0, 0, *(step[name] or np.nan for name in _STORED), excluded="end" * step["at_edge"])
                for step in truth["steps"]
            ]
            items, model = read_recording(path.with_name("lateral.npz")), models[path.parent.name.split("_")[0]]
            outcomes.append(analyse(items, Person(), model, steps, ""))
    return outcomes


def labelled_steps(film: Film) -> list[Step]:
    strikes, lifts = (film.events[film.events[:, 1] == kind] for kind in (STRIKE, TOE_OFF))
    steps = []
    for (start_s, _, other), (strike_s, _, side) in pairwise(strikes):
        lift_s = next((time for time, _, foot in lifts if foot == side and start_s < time < strike_s), np.nan)
        if other != side:
            steps.append(Step(0, 0, SIDES[int(side)], start_s, lift_s, strike_s, strike_s - start_s))
    return steps


def values(outcomes: Iterable[Outcome], name: str) -> np.ndarray:
    """The true and the found values of each matched step."""
    both = np.array([[getattr(step, name) for step in pair] for outcome in outcomes for pair in outcome.pairs])
    return both[np.isfinite(both).all(axis=1)].T


def agreement(errors: np.ndarray) -> list[str]:
    bias, reach = errors.mean(), 1.96 * errors.std(ddof=1)
    return [f"{abs(errors).mean():.1f}", f"{bias:+.1f}", f"{bias - reach:+.1f} to {bias + reach:+.1f}"]


def percent(outcomes: Iterable[Outcome], name: str) -> str:
    return f"{100 * np.mean([flag for outcome in outcomes for flag in getattr(outcome, name)]):.1f}"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")


def step_rows(people: dict[str, list[Outcome]], setups: dict[str, list[Outcome]]) -> Iterable[list[object]]:
    for (label, name), (who, outcomes) in product(TIMES.items(), people.items()):
        errors = 1000 * np.diff(values(outcomes, name), axis=0)
        yield [f"{label}, ms", who, errors.size, *agreement(errors)]
    for name, (setup, outcomes), group in product(("length", "width"), setups.items(), ("healthy", "parkinson")):
        errors = 100 * np.diff(values([one for one in outcomes if one.group == group], f"step_{name}_m"), axis=0)
        if errors.size:
            yield [
                f"Step {name}, cm",
                f"{setup}, {group.replace('parkinson', 'patients')}",
                errors.size,
                *agreement(errors),
            ]


def finding_row(label: str, outcomes: list[Outcome]) -> list[object]:
    errors = [f"{1000 * abs(np.diff(values(outcomes, name), axis=0)).mean():.1f}" for name in TIMES.values()]
    return [label, percent(outcomes, "missed"), percent(outcomes, "invented"), *errors]


def measure_rows(setups: dict[str, list[Outcome]]) -> Iterable[list[object]]:
    for entry, (setup, outcomes) in product(CATALOGUE.values(), setups.items()):
        factor, unit = UNITS.get(entry.unit, (1, entry.unit))
        rows = factor * np.array([one.measures[entry.name] for one in outcomes if entry.name in one.measures])
        if rows.size and np.isfinite(rows[:, 1]).any() and (setup == HEIGHT or unit.startswith("cm")):
            true, found, uncertainty = rows[np.isfinite(rows[:, 1])].T
            interval = f"±{np.median(uncertainty):.1f}", f"{100 * np.mean(abs(found - true) <= uncertainty):.0f}"
            yield [
                f"{entry.label}, {unit}",
                setup if unit.startswith("cm") else "",
                *agreement(found - true),
                *interval,
            ]


def paper_row(label: str, outcomes: list[Outcome]) -> list[object]:
    """The minima fall anywhere in stance, so each walk's own delay is forgiven before they are matched."""
    found = defaultdict(list)
    for outcome in outcomes:
        truth = [step for step in outcome.truth if not step.excluded]
        lags_s = [np.r_[outcome.landings[SIDES.index(step.side)], -9.0] - step.heel_strike_s for step in truth]
        lag_s = np.array([lags[abs(lags - 0.2).argmin()] for lags in lags_s])
        lag_s[abs(lag_s - np.median(lag_s)) > MATCH_S] = np.nan
        joined = [before.heel_strike_s == step.start_s for before, step in pairwise(truth)]
        found["lag"] += [*lag_s]
        found["step"] += [*np.diff(lag_s)[joined]]
    errors = (f"{1000 * np.nanmean(np.abs(found[name])):.0f}" for name in ("lag", "step"))
    return [label, f"{100 * np.isnan(found['lag']).mean():.0f}", *errors]


def plot(setups: dict[str, list[Outcome]], path: Path) -> None:
    figure = Figure(figsize=(10, 6), layout="constrained")
    panels = (HEIGHT, "time", "s"), (HEIGHT, "length", "m"), (PAIR, "length", "m"), (PAIR, "width", "m")
    for axes, (setup, name, unit) in zip(figure.subplots(2, 2).ravel(), panels, strict=True):
        factor, shown = UNITS[unit]
        for group, label in (("healthy", "Healthy"), ("parkinson", "Parkinson's")):
            true, found = factor * values([one for one in setups[setup] if one.group == group], f"step_{name}_{unit}")
            axes.scatter((true + found) / 2, found - true, s=5, alpha=0.5, label=label)
        errors = factor * np.diff(values(setups[setup], f"step_{name}_{unit}"), axis=0)
        for reach in (-1.96, 0, 1.96):
            axes.axhline(errors.mean() + reach * errors.std(), color="k", lw=0.7, ls="--" if reach else "-")
        axes.set(
            title=f"Step {name}: {setup.lower()}",
            xlabel=f"Mean of the two, {shown}",
            ylabel=f"Found minus true, {shown}",
        )
    figure.axes[0].legend(markerscale=3)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    trials, films = read_trials(args.data / "mocap"), read_films(args.data / "koa_pd_nm")
    for fold in range(FOLDS):
        if not (path := args.models / f"fold{fold}").exists():
            train(trials, films, path, fold, count=8000, epochs=8)
    models = {subject: args.models / f"fold{fold}" for subject, fold in folds_of(trials, films).items()}

    setups = {setup: filmed(trials, models, setup, Conditions()) for setup in SETUPS}
    people = {
        "Healthy, captured": [one for one in setups[HEIGHT] if one.group == "healthy"],
        "Healthy, stored": stored(args.data / "walks", models),
        "Patients, captured": [one for one in setups[HEIGHT] if one.group == "parkinson"],
        "Real video": [
            analyse(
                read_recording(args.data / "koa_pd_nm" / film.name),
                Person(),
                models[film.subject],
                labelled_steps(film),
                "",
            )
            for film in films
        ],
    }
    healthy = [trial for trial in trials if trial.group == "healthy"]
    stressed = {f"Healthy, {name}": filmed(healthy, models, HEIGHT, how) for name, how in STRESSES.items()}
    errors = "Mean absolute error", "Bias", "95% limits of agreement"
    table("Each step", ["Quantity", "Walks", "Steps", *errors], step_rows(people, setups))
    header = ["Walks", "Missed or left out, %", "Invented, %", *(f"{label}, ms" for label in TIMES)]
    table("Finding steps", header, (finding_row(*row) for row in (people | stressed).items()))
    table("Each walk", ["Measure", "Set-up", *errors, "Median uncertainty", "Truth inside, %"], measure_rows(setups))
    header = ["Walks", "Missed, %", "Landing after the strike, ms", "Step time error, ms"]
    table("CMSA-Net's segmenter", header, (paper_row(*row) for row in people.items()))
    if args.plot:
        plot(setups, args.plot)


if __name__ == "__main__":
    main()
