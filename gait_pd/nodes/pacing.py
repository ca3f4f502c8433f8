"""Works out from the nodes' progress reports whether the player may send more."""

from collections.abc import Sequence
from dataclasses import dataclass

from gait_pd.nodes import topics

# A node reports at least once a second, with its queue drained. A backlog that outlasts this many reports was lost.
STALLED_REPORTS = 5


@dataclass
class Edge:
    sender: str  # a node, or for the player the topic itself
    window: int
    taken: int | None = None  # None until the reader has reported
    written_off: int = 0
    unchanged: int = 0


class Pacing:
    """The backlog on each edge from the player to the assessment, and on the edges to `also`, which only listen."""

    def __init__(self, first: topics.Topic, views: Sequence[str], also: Sequence[str] = ()) -> None:
        self.edges: dict[tuple[str, str], Edge] = {}
        self.sent: dict[str, int] = {}
        self.lost = 0
        self._also = set(also)
        self._unheard = set(also)
        for topic in topics.CHAIN[topics.CHAIN.index(first) :]:
            for view in views:
                sender = topic.of(view) if topic is first else topics.node_name(topic.publisher, view)
                self.edges[topics.node_name(topic.reader, view), topic.of(view)] = Edge(sender, topic.window)

    def count(self, topic: str) -> None:
        """The player has sent a message."""
        self.sent[topic] = self.sent.get(topic, 0) + 1

    def report(self, node: str, topic: str, taken: int, sent: int) -> None:
        if node in self._also and (node, topic) not in self.edges:
            self._unheard.discard(node)
            for (_, name), beside in list(self.edges.items()):
                if name == topic:
                    self.edges[node, topic] = Edge(beside.sender, beside.window)
        if (edge := self.edges.get((node, topic))) is None:
            return
        restart = max(self.sent.get(node, 0) - sent, 0)  # a respawned node counts from zero
        for later in self.edges.values():
            later.written_off -= restart * (later.sender == node)
        self.sent[node] = sent
        edge.unchanged = edge.unchanged + 1 if taken == edge.taken and self._backlog(edge) > 0 else 0
        edge.taken = taken
        if edge.unchanged >= STALLED_REPORTS:
            self.lost += self._backlog(edge)
            edge.written_off += self._backlog(edge)

    def absent(self) -> list[str]:
        """The nodes that have not yet reported."""
        return sorted({node for (node, _), edge in self.edges.items() if edge.taken is None} | self._unheard)

    def begin(self) -> None:
        """Forget whatever the nodes did before the player's first message."""
        for edge in self.edges.values():
            edge.written_off += self._backlog(edge)

    def has_room(self) -> bool:
        return all(self._backlog(edge) < edge.window for edge in self.edges.values())

    def drained(self) -> bool:
        return all(self._backlog(edge) <= 0 for edge in self.edges.values())

    def _backlog(self, edge: Edge) -> int:
        return self.sent.get(edge.sender, 0) - (edge.taken or 0) - edge.written_off
