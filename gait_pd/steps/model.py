"""The files that time gait events. Loading them runs no code."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gait_pd.errors import InputError
from gait_pd.runtime import Network
from gait_pd.steps.body import RATE_HZ
from gait_pd.steps.events import CHANNELS
from gait_pd.steps.landing import Template

SHIPPED = Path(__file__).parents[1] / "models" / "gait_events"
NETWORK, TEMPLATE = "network.onnx", "landing.npz"


@dataclass(frozen=True, eq=False)
class EventModel:
    network: Network
    template: Template


def load_event_model(folder: Path) -> EventModel:
    try:
        network = Network(folder / NETWORK)
        network(legs=np.zeros((1, 2, CHANNELS, RATE_HZ), np.float32))
        with np.load(folder / TEMPLATE) as file:
            return EventModel(network, Template(**file))
    except Exception as error:  # the runtime's errors share no narrower base
        raise InputError(f"event_model {folder} cannot be loaded: {str(error).splitlines()[0]}") from None
