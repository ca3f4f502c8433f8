"""Any recording, whatever its format, as a stream of stamped items."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from heapq import merge
from pathlib import Path

from gait_pd.errors import InputError
from gait_pd.items.keypoints import FRONTAL, LATERAL
from gait_pd.items.person import Person
from gait_pd.items.stream import Item
from gait_pd.sources.keypoint_file import read_keypoint_file
from gait_pd.sources.keypoint_table import read_keypoint_table
from gait_pd.sources.points import PointFile
from gait_pd.sources.pose_json import frame_files, read_pose_json

_BAGS = {".mcap", ".db3"}
_TABLES = {".csv", ".tsv"}
_VIDEOS = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts", ".wmv", ".3gp"}


@dataclass
class Recording:
    """Iterate over it once for its items."""

    items: Callable[[], Iterator[Item]]
    duration_s: float  # expected, for a progress bar
    views: tuple[str, ...]
    has_images: bool = False
    joints: tuple[str, ...] = ()  # those that a keypoint file lists
    true_proportions: bool = True  # False for normalised coordinates whose image size is unknown
    notes: list[str] = field(default_factory=list)  # what the user should know; complete once it has been read
    person: Person = field(default_factory=Person)  # what the recording itself says of the walker

    def __iter__(self) -> Iterator[Item]:
        return self.items()


@dataclass(frozen=True)
class Inputs:
    """The files of one walk, and how to read them."""

    lateral: Path
    frontal: Path | None = None
    lateral_camera: Path | None = None
    frontal_camera: Path | None = None
    fps: float = 0.0
    image_size: tuple[int, int] | None = None
    topic: str = ""
    frontal_topic: str = ""

    def files(self) -> list[Path]:
        return [path for path in (self.lateral, self.frontal, self.lateral_camera, self.frontal_camera) if path]


def is_bag(path: Path) -> bool:
    return path.suffix.lower() in _BAGS or (path.is_dir() and (path / "metadata.yaml").is_file())


def is_recording(path: Path) -> bool:
    """Whether, by its name, this is one recording rather than a folder of them or some other file."""
    if path.is_dir():
        numbered = frame_files(path)
        return is_bag(path) or len(numbered) > 50 or any(file.stem.endswith("0_keypoints") for file in numbered)
    return path.suffix.lower() in {".npz", ".json", *_BAGS, *_TABLES, *_VIDEOS}


def read_recording(
    path: Path, view: str = LATERAL, fps: float = 0.0, image_size: tuple[int, int] | None = None, topic: str = ""
) -> Recording:
    """One view of a video, bag or keypoint file. `fps` and `image_size` are for files that lack them."""
    suffix = path.suffix.lower()
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.is_file() and not path.stat().st_size:
        raise InputError(f"{path} is empty")
    if is_bag(path):
        return _of_bag(path, {view: topic})
    if path.is_dir() or suffix == ".json":
        return _of_points(read_pose_json(path, fps, image_size), view)
    if suffix == ".npz":
        return _of_points(read_keypoint_file(path, fps), view)
    if suffix in _TABLES:
        return _of_points(read_keypoint_table(path, fps, image_size), view)
    return _of_video(path, view)


def read_inputs(inputs: Inputs) -> Recording:
    """The cameras, then both views in the order of their stamps. A bag's own frontal view comes along."""
    cameras = {}
    for view, path in ((LATERAL, inputs.lateral_camera), (FRONTAL, inputs.frontal_camera)):
        if path:
            from gait_pd.sources.camera_file import read_camera_file

            cameras[view] = read_camera_file(path, view)

    def read(path: Path, view: str, topic: str) -> Recording:
        size = (cameras[view].image_width, cameras[view].image_height) if view in cameras else None
        return read_recording(path, view, inputs.fps, inputs.image_size or size, topic)

    if is_bag(inputs.lateral) and inputs.frontal in (None, inputs.lateral):
        topics = {LATERAL: inputs.topic, FRONTAL: inputs.frontal_topic}
        parts = [_of_bag(inputs.lateral, topics, frontal_optional=not (inputs.frontal or inputs.frontal_topic))]
    else:
        parts = [read(inputs.lateral, LATERAL, inputs.topic)]
        if inputs.frontal:
            parts.append(read(inputs.frontal, FRONTAL, inputs.frontal_topic))
    notes: list[str] = []

    def items() -> Iterator[Item]:
        yield from cameras.values()
        yield from merge(*parts, key=lambda item: getattr(item, "stamp_ns", -1))
        notes.extend(note for part in parts for note in part.notes)

    views = tuple(view for part in parts for view in part.views)
    true_proportions = all(part.true_proportions for part in parts)
    return replace(parts[0], items=items, views=views, true_proportions=true_proportions, notes=notes)


def _of_points(file: PointFile, view: str) -> Recording:
    joints = tuple(filter(None, file.joints))
    return Recording(lambda: file.keypoints(view), file.time_s.max(), (view,), False, joints, file.true_proportions)


def _of_video(path: Path, view: str) -> Recording:
    from gait_pd.sources.video import Video  # keypoint files need none of its libraries

    video = Video(path, view)
    notes: list[str] = []

    def items() -> Iterator[Item]:
        yield from video
        if video.truncated:
            notes.append(video.truncated)

    return Recording(items, video.duration_s, (view,), has_images=True, notes=notes)


def _of_bag(path: Path, topics: dict[str, str], frontal_optional: bool = False) -> Recording:
    from gait_pd.sources.bags import Bag

    bag = Bag(path, topics, frontal_optional)
    return Recording(bag.items, bag.duration_s, tuple(bag.topics), bag.has_images, notes=bag.notes, person=bag.person)
