"""Where to look for people. A detector that sees the whole frame misses the small ones."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from gait_pd.items.frame import Frame
from gait_pd.pose.backend import Backend
from gait_pd.pose.crop import Crop
from gait_pd.pose.motion import Motion

_QUICK_S, _SLOW_S = 0.09, 0.49
_PATIENCE = 10  # fruitless looks, after which what moves is taken for leaves, a reflection or a screen


class Search:
    """Looks at what moves, and now and then at one part of the frame, for those who keep still."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._looked_s = self._scanned_s = -math.inf
        self._fruitless = self._tile = 0

    def found(self) -> None:
        self._fruitless = 0

    def moving(
        self, frame: Frame, time_s: float, motion: Motion, known: Sequence[Crop], walker: Crop | None
    ) -> list[Crop]:
        """Crops that may hold a person who moves and is not `known`. Beside a `walker`, only the large count."""
        boxes = [box for box in motion.boxes if not any(covers(crop, box) for crop in known)]
        if time_s - self._looked_s > 2.0:
            self._fruitless = 0
        if walker:
            boxes = [box for box in boxes if box[3] > 0.4 * walker.size]
        interval_s = _SLOW_S if walker else _QUICK_S if self._fruitless < _PATIENCE else 2 * _QUICK_S + 0.1
        if not boxes or time_s - self._looked_s < interval_s:
            return []
        # The largest gets every second look, and the next few share the rest.
        turn = 0 if self._fruitless % 2 == 0 else (1 + self._fruitless // 2 % 3) % len(boxes)
        self._looked_s, self._fruitless = time_s, self._fruitless + 1
        x, y, width, height = boxes[turn].tolist()
        longest = max(frame.width, frame.height)
        region = Crop(x, y, min(max(2 * height, 1.2 * width, longest / 5), longest))
        # The detector needs a face. Without one, the moving patch itself may be the body.
        return [*self._backend.detect(frame, region)[:2], Crop(x, y, 1.35 * height)]

    def still(self, frame: Frame, time_s: float, hurry: bool) -> list[Crop]:
        """Crops that may hold a person, from the next tile if one is due. The first call takes all the large tiles."""
        if time_s - self._scanned_s < (_QUICK_S if hurry else _SLOW_S):
            return []
        large, small = _tiles(frame, 1.0), _tiles(frame, 0.5)
        every = [Crop(frame.width / 2, frame.height / 2, max(frame.width, frame.height)), *large, *small]
        tiles = every[: 1 + len(large)] if self._scanned_s == -math.inf else [every[self._tile % len(every)]]
        self._scanned_s, self._tile = time_s, self._tile + len(tiles)
        return [crop for tile in tiles for crop in self._backend.detect(frame, tile)[:3]]


def covers(crop: Crop, box: np.ndarray) -> bool:
    """Whether the person in `crop` explains a moving patch."""
    x, y, _, height = box.tolist()
    return abs(x - crop.x) < 0.25 * crop.size and abs(y - crop.y) < 0.5 * crop.size and height < 1.2 * crop.size


def _tiles(frame: Frame, share: float) -> list[Crop]:
    """Overlapping squares, each `share` of the frame's shorter side."""
    size = share * min(frame.width, frame.height)
    xs, ys = (
        np.linspace(size / 2, length - size / 2, math.ceil((length - size) / (0.7 * size)) + 1).tolist()
        for length in (frame.width, frame.height)
    )
    return [Crop(x, y, size) for y, x in itertools.product(ys, xs)]
