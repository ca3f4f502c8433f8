# The followed person in one image. Every image gives one, with or without a person.
# Joints are in the order of gait_pd.skeleton.JOINTS, which docs/reference.md lists.

int32 NOBODY=-1
uint8 MISSING=0
uint8 OBSERVED=1
uint8 RECOVERED=2

std_msgs/Header header  # the image's stamp
string view             # "lateral" or "frontal"
int32 track_id          # NOBODY when no one is in view; another id is another person
uint32 image_width      # pixels
uint32 image_height     # pixels
float32[] points        # for each joint: pixel x, pixel y, confidence from 0 to 1; x and y are NaN where missing
uint8[] state           # for each joint: MISSING, OBSERVED or RECOVERED
Flow flow
