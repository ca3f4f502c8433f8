# How far a node has got with one of its inputs. The player reads these, so as to overrun no queue.

string input     # the topic, by its name in docs/reference.md
uint32 instance  # differs each time the node starts
uint32 taken     # messages taken from the input
uint32 sent      # messages sent on to the next node
uint32 ends      # streams that the input has ended
