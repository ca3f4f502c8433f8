# A message's place in its stream. The end of a stream travels in band, so it cannot overtake the data.
# Publishers outside gait_pd can leave all of this at its default.

uint32 sequence  # counts this publisher's messages from 1; 0 if it does not count
uint32 session   # the id of the Session in which it was sent; 0 if unknown
bool end         # this message holds no data: it only ends the stream
string fault     # with `end`: what cut the stream short; empty if nothing did
