"""The five games as a PettingZoo environment, for agents that learn to play."""

from importlib.util import find_spec

if not find_spec("pettingzoo"):
    raise ModuleNotFoundError(
        "halfsaid.env needs PettingZoo: pip install 'halfsaid[rl]'.", name="pettingzoo"
    )

from halfsaid.agent.setup import Setup
from halfsaid.env.aec import HalfsaidEnv
from halfsaid.env.building import env

__all__ = ["HalfsaidEnv", "Setup", "env"]
