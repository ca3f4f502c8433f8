from gait_pd.nodes import topics
from gait_pd.nodes.pacing import STALLED_REPORTS, Pacing

KEYPOINTS, RECOVERED = topics.KEYPOINTS.of("lateral"), topics.RECOVERED.of("lateral")


def started(**options):
    pacing = Pacing(topics.KEYPOINTS, ["lateral"], **options)
    for node, topic in list(pacing.edges):
        pacing.report(node, topic, 0, 0)
    pacing.begin()
    return pacing


def send(pacing, count):
    for _ in range(count):
        pacing.count(KEYPOINTS)


def test_windows_fit_their_queues():
    assert all(0 < topic.window < topic.depth for topic in topics.CHAIN)


def test_it_waits_for_every_node():
    assert Pacing(topics.KEYPOINTS, ["lateral"]).absent() == ["assessment", "classifier", "recovery_lateral", "steps"]
    assert (started().absent(), started(also=["recorder"]).absent()) == ([], ["recorder"])


def test_a_backlog_on_any_edge_holds_the_player():
    pacing = started()
    send(pacing, 200)
    assert not pacing.has_room()
    pacing.report("recovery_lateral", KEYPOINTS, 200, 200)
    assert not pacing.has_room()
    pacing.report("steps", RECOVERED, 200, 1)
    assert pacing.has_room() and not pacing.drained()
    pacing.report("classifier", "segments", 1, 0)
    assert pacing.drained()


def test_a_listener_holds_it_too():
    pacing = started(also=["recorder"])
    pacing.report("recorder", KEYPOINTS, 0, 0)
    send(pacing, 100)
    pacing.report("recovery_lateral", KEYPOINTS, 100, 0)
    assert not pacing.has_room()


def test_what_a_respawned_node_lost_is_written_off():
    pacing = started()
    send(pacing, 100)
    for _ in range(STALLED_REPORTS):
        pacing.report("recovery_lateral", KEYPOINTS, 0, 0)
    assert pacing.drained() and pacing.lost == 100
