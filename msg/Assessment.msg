# One person's walk, pooled.

std_msgs/Header header     # the stamp of its last image
int64 origin_ns            # the stamp of the stream's first image, from which times in seconds count
int32 track_id
string status              # as in Quality
string pseudonym           # from the goal; empty for a passer-by or a recording
string protocol            # from the goal; empty for a passer-by or a recording
Person person
Step[] steps
Episode[] episodes
Measure[] measures
Curve[] curves
Classification[] findings  # one for each model and task, pooled over the walk
Screening screening
Quality quality
Scale scale
