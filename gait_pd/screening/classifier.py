"""The classifier stage: runs model bundles on each new cycle, clip, episode or walk."""

from gait_pd.items.frame import Silhouette
from gait_pd.items.person import Person
from gait_pd.items.results import Classification, ClassifiedSegment
from gait_pd.items.walk import Segment
from gait_pd.screening.bundle import load_bundle
from gait_pd.screening.history import History
from gait_pd.screening.kinds import find_kind, needs_silhouettes
from gait_pd.screening.settings import DEFAULT_MODELS, ClassifierSettings


class ClassifierStage:
    """Gives each segment back at once, with the classifications of the samples that it completes."""

    def __init__(self, settings: ClassifierSettings, person: Person) -> None:
        self.bundles = [load_bundle(name) for name in model_names(settings.models)]
        self.needs_silhouettes = any(needs_silhouettes(bundle.kind, bundle.options) for bundle in self.bundles)
        self.device = next(iter({bundle.device for bundle in self.bundles} - {"cpu"}), "cpu")
        self._kinds = [find_kind(bundle.kind) for bundle in self.bundles]
        self._history = History(person)

    def push(self, item: Segment | Silhouette, /) -> list[ClassifiedSegment]:
        if isinstance(item, Silhouette):
            if self.needs_silhouettes:
                self._history.add(item)
            return []
        self._history.add(item)
        found: list[Classification] = []
        for bundle, kind in zip(self.bundles, self._kinds, strict=True):
            found += bundle.classify(kind.samples(self._history, bundle.options), self._history)
        return [ClassifiedSegment(item, tuple(found))]

    def flush(self) -> list[ClassifiedSegment]:
        self._history = History(self._history.person)
        return []


def model_names(models: str) -> list[str]:
    """The bundles that the `models` parameter names, each once."""
    aliases = {"default": DEFAULT_MODELS, "none": (), "": ()}
    words = [word.strip() for word in models.split(",")]
    return list(dict.fromkeys(name for word in words for name in aliases.get(word, (word,))))
