# How far a node has got with one of its inputs. The player reads these, so as to overrun no queue.

string node
string input  # the topic, by its name in docs/reference.md
uint64 taken  # messages taken from the input
uint64 sent   # messages that the node has sent on
