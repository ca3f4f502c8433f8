"""The SROS2 policy allows all that the nodes use, and keeps images with the cameras."""

from fnmatch import fnmatch
from pathlib import Path
from xml.etree import ElementTree

from ros_graph import graph, until

from gait_pd.nodes import topics

POLICY = ElementTree.parse(Path(__file__).parents[2] / "config" / "sros2_policy.xml")
ENCLAVES = {"camera": "camera", "pose": "camera", "viewer": "camera", "assess": "client"}  # the rest: analysis
# Each kind of endpoint: the rule that allows it, and the side of an action that includes it.
USES = {"publisher": "publish", "subscriber": "subscribe", "service": "reply", "client": "request"}
SIDES = {"publish": "execute", "reply": "execute", "subscribe": "call", "request": "call"}


def allows(enclave, rule, name):
    if "/_action/" in name:
        rule, name = SIDES[rule], name.partition("/_action/")[0]
    patterns = POLICY.findall(f".//enclave[@path='/gait_pd/{enclave}']//*[@{rule}='ALLOW']/*")
    return any(fnmatch(name, p.text if p.text.startswith("/") else f"/gait_pd/{p.text}") for p in patterns)


def test_allows_every_endpoint_of_a_working_graph(tmp_path):
    extras = {"markers": True, "overlay": True, "record": str(tmp_path / "bag")}
    with graph(nodes="", lateral_topic="lateral/image_raw", frontal_topic="frontal/image_raw", **extras) as world:
        client = world.client()
        client.start("robin")
        world.wait_for_reader(topics.KEYPOINTS.of("lateral"), "recovery_lateral")
        until(lambda: world.session_active, "a session")
        used = {
            (ENCLAVES.get(node.get_name().split("_")[0], "analysis"), rule, name.replace(world.namespace, "gait_pd"))
            for node in (*world.nodes.values(), client.node)
            for kind, rule in USES.items()
            for name, _ in getattr(node, f"get_{kind}_names_and_types_by_node")(node.get_name(), node.get_namespace())
        }
    assert ("analysis", "publish", "/gait_pd/assessment") in used
    assert sorted(use for use in used if not allows(*use)) == []


def test_only_the_camera_enclave_reads_pictures():
    for name in ("/gait_pd/lateral/image_raw", "/gait_pd/lateral/overlay"):
        assert [one for one in ("camera", "analysis", "client") if allows(one, "subscribe", name)] == ["camera"]
