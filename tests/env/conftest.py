import numpy as np
import pytest


@pytest.fixture
def steps():
    """Plays a game with legal actions at random, and yields what `last` gives before each step."""

    def play(table, seed=0):
        rng = np.random.default_rng(seed)
        table.reset(seed=seed)
        for agent in table.agent_iter():
            observation, reward, over, _, info = table.last()
            yield agent, observation, reward, info
            table.step(None if over else rng.choice(np.flatnonzero(observation["action_mask"])))

    return play
