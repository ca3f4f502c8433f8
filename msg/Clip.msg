# Consecutive frames of one view, stacked.

uint32 image_width   # pixels
uint32 image_height  # pixels
float64[] time_s     # for each frame, from the stream's first image
float32[] points     # for each frame, as in Keypoints
uint8[] state        # for each frame, as in Keypoints
