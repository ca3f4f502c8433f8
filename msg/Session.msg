# What the assessment node asks of the other nodes. They work only while a session is active.

uint32 id           # differs from one session to the next
bool active
bool goal           # it is for a goal, during which the input must not fall silent
bool paced          # a player, if there is one, waits for the nodes, so a silence is no fault
float64 walk_end_s  # time without movement that ends a walk; 0 leaves it to the steps node's parameter
Person person
