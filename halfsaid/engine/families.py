"""Each family of games, registered once."""

import functools
import pkgutil
from typing import Any, NamedTuple

_imported = functools.cache(pkgutil.resolve_name)


class Family(NamedTuple):
    """Games that are played with the same things. Each layer keeps its part under this name."""

    name: str
    played_with: str

    def part(self, path: str) -> Any:
        """Such as `halfsaid.agent.{family}.kit:{Family}Kit`. No other family's is imported."""
        return _imported(path.format(family=self.name, Family=self.name.title()))


FAMILIES = DIXIT, DIBS = Family("dixit", "pictures"), Family("dibs", "categories")
