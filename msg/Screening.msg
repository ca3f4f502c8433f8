# The verdict: a screening aid, never a diagnosis. An unknown number is NaN.

string label         # "parkinsonian", "not_parkinsonian" or "inconclusive"
float64 probability  # from 0 to 1
string reason        # why it is inconclusive
string[] drivers     # the measures that weighed most, strongest first
string[] models      # "name@version" of each model behind it
float64 sensitivity  # of a flag, on people that the models did not see, from 0 to 1
float64 specificity
bool simulated       # a model behind it was trained on simulated data
