"""Camera gait analysis and Parkinson's screening, for ROS 2 and the command line."""

import os

__version__ = "0.1.0"

# These libraries contact their makers unless told not to before they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENVINO_TELEMETRY_OPTOUT="1", YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false")
