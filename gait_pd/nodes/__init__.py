"""The ROS 2 graph: thin nodes around the stages, their wiring, and a client."""
