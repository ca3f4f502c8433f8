"""Writes docs/reference.md from the declarations: python -m gait_pd.nodes.reference > docs/reference.md"""

from collections.abc import Iterable, Sequence

from gait_pd.hints import HINTS
from gait_pd.items.person import Person
from gait_pd.nodes import topics
from gait_pd.nodes.graph import OPERATOR, ROLES, GraphSettings
from gait_pd.nodes.settings import LifecycleSettings, allowed
from gait_pd.parameters import Declaration, Settings
from gait_pd.report.settings import OperatorSettings
from gait_pd.skeleton import JOINTS

_TEXT = """\
# Reference

<!-- Written by `python -m gait_pd.nodes.reference > docs/reference.md`. -->

## Topics

Names are relative to the namespace `gait_pd`, and `<view>` is `lateral` or `frontal`. Messages carry the stamp of
the image that they came from. The files in [msg/](../msg) give each field and its unit. Publishers are reliable and
keep the last `Depth` messages; inputs also accept best-effort publishers.

{topics}

A keypoint or segment message with `flow.end` set holds no data and only ends its stream. The player ends a stream
of images with an empty image whose encoding is `{end}`.

The joints of `gait_pd/Keypoints`, in order: {joints}.

## Action and service

| Name | Type | Does |
|---|---|---|
| `{action}` | [gait_pd/Assess](../action/Assess.action) | Assesses one person. The file lists the error codes. |
| `{finish}` | std_srvs/Trigger | Ends the running goal now, with the walk so far. |

The hints in its feedback:

{hints}

## Launch arguments

`live.launch.py` and `operator.launch.py` turn `use_respawn` on, and the latter `operator` too. `video.launch.py`
sets `mode` to `recording`, and also takes {person}. All three default `params_file` to
[config/params.yaml](../config/params.yaml).

{arguments}

## Parameters

Set them in a parameter file under `/**/<node>`, where `pose` and `recovery` are named for their view, as in
`pose_lateral`. `gait-pd analyze` and `graph` take those that shape the result as `--set NODE.NAME=VALUE`.
They are read once, at start-up.

### Every node but the operator

{lifecycle}
"""


def reference() -> str:
    rows = [(f"`{t.of('<view>')}`", t.type, t.publisher, str(t.depth), t.description) for t in topics.ALL]
    text = _TEXT.format(
        topics=_table(("Topic", "Type", "From", "Depth", "Holds"), rows),
        end=topics.END_OF_IMAGES,
        joints=", ".join(f"{index} `{name}`" for index, name in enumerate(JOINTS)),
        action=topics.ACTION,
        finish=topics.FINISH,
        hints=_table(("`hint_code`", "`hint`"), [(f"`{code}`", hint) for code, hint in HINTS.items()]),
        person=", ".join(f"`{name}`" for name in Person.declarations()),
        arguments=_parameters([GraphSettings]),
        lifecycle=_parameters([LifecycleSettings]),
    )
    nodes = {role: kinds for role, kinds in ROLES.items() if role != "player"} | {OPERATOR: (OperatorSettings,)}
    return text + "".join(f"\n### {role}\n\n{_parameters(kinds)}\n" for role, kinds in nodes.items())


def _parameters(kinds: Iterable[type[Settings]]) -> str:
    rows = [_row(name, declared) for kind in kinds for name, declared in kind.declarations().items()]
    return _table(("Name", "Default", "Values", "Meaning"), rows)


def _row(name: str, declared: Declaration) -> tuple[str, ...]:
    default = str(declared.default).lower() if isinstance(declared.default, bool) else str(declared.default)
    return f"`{name}`", default and f"`{default}`", allowed(declared), declared.description


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


if __name__ == "__main__":
    print(reference(), end="")
