# The next stretch of a walk: the frames since the previous segment, and what has been found since.
# A walk is one person's segments, from `index` 0 to the one marked `last`.

std_msgs/Header header  # the stamp of its last image
int64 origin_ns         # the stamp of the stream's first image, from which times in seconds count
int32 track_id
uint32 index
bool last
Quality quality         # of the walk so far
Scale scale             # of the walk so far
Clip lateral
Clip frontal            # on the lateral clock
Step[] steps
Cycle[] cycles
Episode[] episodes
Flow flow
