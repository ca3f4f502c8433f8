"""What every stage of the pipeline looks like."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

In = TypeVar("In", contravariant=True)
Out = TypeVar("Out", covariant=True)


class Stage(Protocol[In, Out]):
    """Takes stamped items one at a time and may hold its output back for a bounded time.

    A stage knows nothing of ROS, files or the wall clock, and its memory is bounded. Its output
    depends only on the items and on the differences between their stamps.
    """

    def push(self, item: In, /) -> Sequence[Out]:
        """Take one item and return whatever is ready, oldest first."""

    def flush(self) -> Sequence[Out]:
        """End the stream and return what was held back. The next item starts a new stream."""
