# One model's output for one stretch of movement. An unknown number is NaN.

std_msgs/Header header  # the stamp of the stretch's last image
int32 track_id
string model            # the bundle's name
string version          # a digest of the bundle's files
string task             # such as "parkinson" or "fall_history"
string unit             # "cycle", "clip", "turn", "sit_to_stand" or "walk"
float64 start_s         # from the stream's first image
float64 end_s
float64 probability     # of a yes-or-no task, from 0 to 1
float64 value           # of a graded task
float64 novelty         # above 1, the input is unlike the training data
bool simulated          # the model was trained on simulated data
string[] drivers        # the measures that weighed most, strongest first
uint32 samples          # how many stretches are pooled in it
string source           # the shipped name or folder that the bundle was loaded by
float64 sensitivity     # of a flag from this model alone, on people that it did not see, from 0 to 1
float64 specificity
