"""The one skeleton that every stage and message uses.

Sources fill the joints that they have and leave the rest missing. Recorded bags depend on
this order, so joints may only be appended.
"""

SIDES = ("left", "right")


def _both(*parts: str) -> tuple[str, ...]:
    return tuple(f"{side}_{part}" for part in parts for side in SIDES)


# BlazePose's 33 points in its own order; its "foot index" is `toe` here.
BLAZEPOSE = (
    "nose",
    *(f"{side}_{part}" for side in SIDES for part in ("eye_inner", "eye", "eye_outer")),
    *_both("ear", "mouth", "shoulder", "elbow", "wrist", "pinky", "index", "thumb"),
    *_both("hip", "knee", "ankle", "heel", "toe"),
)
COCO = ("nose", *_both("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"))
JOINTS = (*BLAZEPOSE, "neck", "mid_hip", *_both("small_toe"), "spine", "head")
INDEX = {name: index for index, name in enumerate(JOINTS)}


def pair(part: str) -> list[int]:
    """Indices of the left and the right `part`."""
    return [INDEX[name] for name in _both(part)]


def _opposite(name: str) -> str:
    side, _, part = name.partition("_")
    return f"{SIDES[side == 'left']}_{part}" if side in SIDES else name


# `points[..., MIRROR, :]` exchanges left and right.
MIRROR = [INDEX[_opposite(name)] for name in JOINTS]

_LIMBS = ("shoulder", "hip"), ("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle")
_FEET = ("ankle", "heel"), ("heel", "toe"), ("ankle", "toe")
# The lines of a stick figure, as pairs of joint indices.
BONES = (
    *((pair(part)[0], pair(part)[1]) for part in ("shoulder", "hip")),
    *((pair(a)[side], pair(b)[side]) for a, b in (*_LIMBS, *_FEET) for side in (0, 1)),
)
