"""gait_pd_node NAME... [--ros-args ...]: runs one or several nodes in a process."""

import os
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from threading import Thread, main_thread

from gait_pd.errors import InputError

BAD_INPUT = 2
# When set, the process ends as soon as its standard input closes, as it does when its parent dies.
FOLLOW_PARENT = "GAIT_PD_FOLLOW_PARENT"


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and idle threads spin
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    if os.environ.pop(FOLLOW_PARENT, ""):
        Thread(target=_follow_parent, daemon=True).start()
    split = words.index("--ros-args") if "--ros-args" in words else len(words)
    try:
        if words[:split] == ["operator"]:
            return import_module("gait_pd.nodes.operator").main() or 0
        _run(words[:split], words[split:])
    except KeyboardInterrupt:
        pass
    except (InputError, OSError) as error:
        print(" ".join(str(error).split()), file=sys.stderr)
        return BAD_INPUT
    except Exception:
        traceback.print_exc()
        return 1
    return 0


def _run(names: list[str], ros_arguments: list[str]) -> None:
    from gait_pd.nodes import topics
    from gait_pd.nodes.graph import OPERATOR, ROLES, overrides_for
    from gait_pd.nodes.host import Host

    choices = dict.fromkeys(topics.node_name(role, view) for role in ROLES for view in topics.VIEWS)
    if not names or not set(names) <= set(choices):
        raise InputError(f"name the nodes to run, from {', '.join(choices)}; or {OPERATOR} alone")

    with Host(ros_arguments, publishes_images=bool({"camera", "player", "viewer"} & set(names))) as host:
        for name in names:
            host.bring_up(name, overrides_for(name))
        host.spin()
        host.ended.wait()
        _ignore_signals()
    if host.error:
        raise host.error


def _interrupt(*_: object) -> None:
    _ignore_signals()  # Ctrl-C under `ros2 launch` sends two, and the second must not spoil the clean-up
    raise KeyboardInterrupt


def _ignore_signals() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _follow_parent() -> None:
    while os.read(0, 1024):
        pass
    signal.pthread_kill(main_thread().ident or 0, signal.SIGTERM)


if __name__ == "__main__":
    sys.exit(main())
