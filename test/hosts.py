"""Two test hosts on a cable of their own, each with its own network, name, IPC and shared memory."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

_OWN = "--net", "--uts", "--ipc", "--mount"
_ACTOR = str(Path(__file__).with_name("host_actor.py"))


class Host:
    def __init__(self, name, address, stack):
        self.address, self._stack = address, stack
        script = f"hostname {name} && mount -t tmpfs tmpfs /dev/shm && ip link set lo up && echo up && exec cat"
        holder = self._own(["unshare", *_OWN, "sh", "-c", script])
        if holder.stdout.readline() != "up\n":
            pytest.skip("cannot make network namespaces here")
        self.pid = holder.pid

    def run(self, script):
        return subprocess.run(
            [*self._enter(), "sh", "-ec", script], check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def start(self, role, environment=None, folder="/", **arguments):
        """Play a role of host_actor.py here, until the test ends."""
        command = [*self._enter(), f"--wd={folder}", sys.executable, _ACTOR, role, json.dumps(arguments)]
        return Actor(self._own(command, {**os.environ, **(environment or {})}))

    def drop(self, percent):
        """Lose this share of the packets that arrive on the cable."""
        rule = f"iifname cable numgen random mod 100 >= {100 - percent} drop" if percent else ""
        self.run(f"nft 'flush ruleset; table inet t {{ chain c {{ type filter hook input priority 0; {rule}\n}}\n}}'")

    def sent_bytes(self):
        return json.loads(self.run("ip -json -stats link show cable"))[0]["stats64"]["tx"]["bytes"]

    def _enter(self):
        return ["nsenter", f"--target={self.pid}", *_OWN]

    def _own(self, command, environment=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = self._stack.enter_context(subprocess.Popen(command, env=environment, **pipes))
        self._stack.callback(process.terminate)
        return process


class Actor:
    def __init__(self, process):
        self.process = process

    def ask(self, **arguments):
        """Have the actor take its next turn; `answer` gives what came of it."""
        print(json.dumps(arguments), file=self.process.stdin, flush=True)
        return self

    def answer(self):
        return json.loads(self.process.stdout.readline())


@contextmanager
def two_hosts():
    """Each is the other's gateway, so whatever one sends to any other address shows on the cable."""
    pytest.importorskip("gait_pd.msg")
    if os.geteuid() or not all(map(shutil.which, ("unshare", "nsenter", "ip", "nft"))):
        pytest.skip("needs root, iproute2 and nftables")
    with ExitStack() as stack:
        hosts = Host("robot", "10.77.0.1", stack), Host("other", "10.77.0.2", stack)
        hosts[0].run(f"ip link add cable type veth peer name cable netns {hosts[1].pid}")
        for host, gateway in (hosts, hosts[::-1]):
            host.run(
                f"ip link set cable addrgenmode none; ip address add {host.address}/24 dev cable; "
                f"ip link set cable up; ip route add default via {gateway.address}"
            )
        for host in hosts:  # Fast DDS passes over a link that the kernel has not yet marked as up, for good
            host.run("until ip link show cable | grep -q 'state UP'; do sleep 0.05; done")
        yield hosts
