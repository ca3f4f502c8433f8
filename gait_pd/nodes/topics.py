"""The graph's topics, and who publishes and reads each. Names are relative to the graph's namespace."""

from dataclasses import dataclass

from gait_pd.items.keypoints import VIEWS

NAMESPACE = "gait_pd"
ACTION, FINISH = "assess", "finish"
# The encoding of the empty image with which the player ends a stream.
END_OF_IMAGES = "end_of_stream"


@dataclass(frozen=True)
class Topic:
    name: str  # may hold {view}
    type: str
    publisher: str
    description: str
    depth: int  # of its queues
    reader: str = ""  # the stage that it feeds
    window: int = 0  # how many messages the player lets wait for the reader

    def of(self, view: str = "") -> str:
        return self.name.format(view=view)


_IMAGE, _KEYPOINTS = "sensor_msgs/Image", "gait_pd/Keypoints"
IMAGE = Topic("{view}/image_raw", _IMAGE, "camera", "The picture; may be a `CompressedImage`.", 4, "pose", 3)
CAMERA_INFO = Topic("{view}/camera_info", "sensor_msgs/CameraInfo", "camera", "The lens, if it is calibrated.", 1)
ODOMETRY = Topic("odom", "nav_msgs/Odometry", "the robot", "The motion of the base that carries the cameras.", 1024)
KEYPOINTS = Topic("{view}/keypoints", _KEYPOINTS, "pose", "The followed person in each image.", 512, "recovery", 96)
SILHOUETTE = Topic("{view}/silhouette", _IMAGE, "pose", "Their mask, while something subscribes.", 128)
RECOVERED = Topic(
    "{view}/keypoints_recovered", _KEYPOINTS, "recovery", "Repaired, and a few seconds later.", 1024, "steps", 128
)
STEPS = Topic("steps", "gait_pd/Step", "steps", "Each step, excluded ones too.", 256)
EPISODES = Topic("episodes", "gait_pd/Episode", "steps", "Each turn, sit-to-stand and stand-to-sit.", 64)
SEGMENTS = Topic("segments", "gait_pd/Segment", "steps", "Steps with their frames, in order.", 128, "classifier", 4)
CLASSIFICATION = Topic("classification", "gait_pd/Classification", "classifier", "Each output of each model.", 256)
CLASSIFIED = Topic(
    "classified_segments",
    "gait_pd/ClassifiedSegment",
    "classifier",
    "Segments with those outputs.",
    128,
    "assessment",
    4,
)
ASSESSMENT = Topic("assessment", "gait_pd/Assessment", "assessment", "One for each walk.", 32)
SESSION = Topic("session", "gait_pd/Session", "assessment", "Whether to work, and on whom; transient local.", 1)
PROGRESS = Topic("progress", "gait_pd/Progress", "each stage", "What paces the player.", 256)
MARKERS = Topic("markers", "visualization_msgs/MarkerArray", "viewer", "The skeleton and the footprints.", 8)
OVERLAY = Topic("{view}/overlay", _IMAGE, "viewer", "The picture with the skeleton, with `overlay:=true`.", 1)
DIAGNOSTICS = Topic("/diagnostics", "diagnostic_msgs/DiagnosticArray", "each node", "Health, once a second.", 16)

ALL = tuple(value for value in list(globals().values()) if isinstance(value, Topic))
# From the picture to the result, one ordered topic an edge.
CHAIN = tuple(topic for topic in ALL if topic.reader)
PER_VIEW = "pose", "recovery"


def node_name(role: str, view: str) -> str:
    return f"{role}_{view}" if role in PER_VIEW else role


def role_and_view(name: str) -> tuple[str, str]:
    role, _, view = name.rpartition("_")
    return (role, view) if view in VIEWS else (name, "")
