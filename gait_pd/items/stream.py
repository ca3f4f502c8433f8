"""Whatever can come out of a recording or a camera."""

from gait_pd.items.camera import Camera, Odometry
from gait_pd.items.frame import Frame, Silhouette
from gait_pd.items.keypoints import Keypoints

Item = Frame | Keypoints | Silhouette | Camera | Odometry
