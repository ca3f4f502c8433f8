# A turn or a transfer.

std_msgs/Header header  # the stamp of the image nearest its end
int32 track_id
string kind             # "turn", "sit_to_stand" or "stand_to_sit"
float64 start_s         # from the stream's first image
float64 end_s
float64 angle_deg       # of a turn; otherwise NaN
