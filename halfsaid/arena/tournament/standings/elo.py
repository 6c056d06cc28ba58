"""Elo's scale, on which a lead of 100 means finishing ahead 64% of the time."""

import math

# Rating points to one unit of log odds.
ELO = 400 / math.log(10)


def share_ahead(lead: float) -> float:
    """How often a bot with this lead in rating finishes ahead."""
    return 1 / (1 + math.exp(-lead / ELO))
