"""How far pose back ends differ in CMSA-Net's inputs and output: `python benchmarks/back_ends.py DATA [KEYPOINTS ...]`.

DATA is as in docs/data.md. KEYPOINTS are one clip through each back end, from `gait-pd keypoints`. Lengths are in
hundredths of the height from shoulder to ankle.
"""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from gait_pd.items.person import Person
from gait_pd.pipeline import Config, segments
from gait_pd.screening.bundle import Bundle, load_bundle
from gait_pd.screening.history import History, stack
from gait_pd.screening.kinds.cmsa_net import JOINTS, samples
from gait_pd.sources.recording import read_recording

COLUMNS = "Ankle swing", "Wrist swing", "Hip swing", "Shoulder ahead of hip", "Hip height", "Probability", "Novelty"


def describe(path: Path, bundle: Bundle) -> list[float]:
    history, found = History(Person()), []
    for segment in segments(read_recording(path), Config(), history.person):
        history.add(segment)
        found += samples(history, bundle.options)
    if not found:
        return [np.nan] * len(COLUMNS)
    inputs = stack(found)
    x, y = (dict(zip(JOINTS, inputs["lateral"][..., axis].T, strict=True)) for axis in (0, 1))
    pairs = ("right_ankle", "left_ankle"), ("right_wrist", "right_shoulder"), ("right_hip", "left_hip")
    lengths = [2 * np.abs(np.fft.rfft(x[one] - x[other], axis=0)[1]) / len(x[one]) for one, other in pairs]
    lengths += [x["right_shoulder"] + x["left_shoulder"] - x["right_hip"] - x["left_hip"], 1 - y["right_hip"]]
    lengths[3] /= 2
    outputs = bundle.predict(inputs)
    return [
        *(100 * np.median(length) for length in lengths),
        outputs["parkinson"].mean(),
        np.median(outputs["novelty"]),
    ]


def report(name: str, paths: Iterable[Path], bundle: Bundle) -> None:
    walks = np.array([describe(path, bundle) for path in paths])
    cells = []
    for column, digits in zip(walks.T, (0, 0, 0, 0, 0, 2, 2), strict=True):
        ends = dict.fromkeys(f"{end:.{digits}f}" for end in (np.nanmin(column), np.nanmax(column)))
        cells.append(" to ".join(ends))
    print(f"| {name} ({len(walks)}) | {' | '.join(cells)} |")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("keypoints", type=Path, nargs="*")
    args, bundle = parser.parse_args(), load_bundle("cmsa_net")
    print(f"| Walks | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    report("OpenPose, healthy, trained on", (args.data / "koa_pd_nm").glob("*_NM_*.npz"), bundle)
    for path in args.keypoints:
        report(path.name, [path], bundle)
    captured = sorted((args.data / "walks").glob("*/lateral.npz"))
    for name, patients in (("Motion capture, healthy", False), ("Motion capture, Parkinson's", True)):
        report(name, (path for path in captured if ("_pd_" in path.parent.name) == patients), bundle)


if __name__ == "__main__":
    main()
