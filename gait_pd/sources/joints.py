"""Other tools' joint names and orders, in terms of our skeleton."""

import re
from collections.abc import Sequence

from gait_pd.errors import InputError
from gait_pd.skeleton import COCO, JOINTS

_NEEDED = [f"{side}_{part}" for part in ("hip", "knee", "ankle") for side in ("left", "right")]
_OTHER_WORDS = {"bigtoe": "toe", "footindex": "toe", "pinkytoe": "smalltoe", "pelvis": "midhip", "hip": "midhip"}
_BY_LETTERS = {name.replace("_", ""): name for name in JOINTS}


def joint_name(name: str) -> str | None:
    """Our name for `LAnkle`, `ankle_left`, `LEFT_FOOT_INDEX` and the like; None for a joint that we do not use."""
    letters = re.sub("[^a-z]", "", name.lower())
    spellings = [_OTHER_WORDS.get(letters, letters)]
    for side in ("left", "right"):
        for mark in (side, side[0]):
            parts = {letters.removeprefix(mark), letters.removesuffix(mark)} - {letters}
            spellings += [side + (part if part == "hip" else _OTHER_WORDS.get(part, part)) for part in sorted(parts)]
    return next((_BY_LETTERS[spelling] for spelling in spellings if spelling in _BY_LETTERS), None)


def check_skeleton(joints: Sequence[str | None], source: object) -> None:
    """Refuse a skeleton that cannot show a walk."""
    if lacking := [name for name in _NEEDED if name not in joints]:
        raise InputError(f"{source} has the wrong skeleton: it lacks {', '.join(lacking)}")
    if repeated := next((name for name in joints if name and joints.count(name) > 1), None):
        raise InputError(f"{source} has the joint {repeated} twice")


def _names(words: str) -> tuple[str | None, ...]:
    return tuple(map(joint_name, words.split()))


_ARMS = "RShoulder RElbow RWrist LShoulder LElbow LWrist"
_LEGS = "RHip RKnee RAnkle LHip LKnee LAnkle"
_HALPE = (*COCO, *_names("Head Neck Hip LBigToe RBigToe LSmallToe RSmallToe LHeel RHeel"))
# Each tool's orders by their number of joints, as its documentation lists them.
OPENPOSE = {
    18: _names(f"Nose Neck {_ARMS} {_LEGS} REye LEye REar LEar"),
    25: _names(f"Nose Neck {_ARMS} MidHip {_LEGS} REye LEye REar LEar LBigToe LSmallToe LHeel RBigToe RSmallToe RHeel"),
}
ALPHAPOSE = {17: COCO, 26: _HALPE, 136: _HALPE}  # the last goes on with the face and hands
