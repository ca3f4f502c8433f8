# A segment with what the models made of it.

Segment segment
Classification[] classifications
Flow flow
