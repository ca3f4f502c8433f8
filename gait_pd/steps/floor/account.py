"""What a walk's steps add up to: where its metres come from, or why there are none."""

from collections import Counter

from gait_pd.items.walk import Scale
from gait_pd.steps.floor.lengths import SLIDING
from gait_pd.steps.floor.pairing import MISMATCHED, UNCLEAR
from gait_pd.steps.floor.survey import NO_SCALE

NO_PAIR = "step width needs a frontal and a lateral view, each with a camera file"


class Account:
    """Counts steady steps by what became of them."""

    def __init__(self, has_height: bool) -> None:
        self._unplaced = "" if has_height else NO_SCALE
        self._sources: Counter[str] = Counter()
        self._no_length: Counter[str] = Counter()
        self._no_width: Counter[str] = Counter()
        self._warnings: Counter[str] = Counter()
        self._frontal = 0

    def add(self, steps: int, frontal: int, source: str, no_length: str, no_width: str, warning: str) -> None:
        """Count `steps`, of which the frontal view saw `frontal`. An empty reason means that all is well."""
        self._frontal += frontal
        if steps:
            self._sources[source] += steps * (not no_length)
            self._no_length[no_length] += steps
            self._no_width[no_width] += steps
            self._warnings[warning] += steps

    @property
    def sliding(self) -> bool:
        """A camera that is seen to move this often moves unseen too."""
        return self._no_length[SLIDING] > max(self._no_length.total() / 3, 3)

    def scale(self, relative_sd: float, frontal_offset_s: float) -> Scale:
        """Lengths are withheld if most steps have none, and widths if none has one."""
        steps = self._no_length.total()
        no_length = _commonest(self._no_length) if 2 * self._no_length[""] < steps else ""
        no_length = SLIDING if self.sliding else no_length
        no_width = no_length if self._no_width[""] else _commonest(self._no_width) or NO_PAIR
        no_width = MISMATCHED if 3 * self._no_width[MISMATCHED] > steps else no_width  # those before may be chance
        if self._frontal:
            del self._warnings[UNCLEAR]  # it has since been told
        return Scale(
            source="" if no_length else _commonest(self._sources),
            relative_sd=relative_sd,
            no_length=no_length if steps else self._unplaced,
            no_width=no_width,
            frontal_share=self._frontal / max(steps, 1),
            frontal_offset_s=frontal_offset_s,
            warning=_commonest(self._warnings),
        )


def _commonest(counts: Counter[str]) -> str:
    return next((name for name, count in counts.most_common() if name and count), "")
