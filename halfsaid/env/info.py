"""What the environment tells an agent beside its observation."""

from typing import Any


class Info(dict[str, Any]):
    """Lists only its numbers, since libraries such as TorchRL make a tensor of every item.

    Its texts are there for whoever asks for them by name.
    """

    def __init__(self, *, phase: str, said: str, score: int, won: float) -> None:
        """`said` is this round's clue or this turn's thing, and `won` is the share of the win."""
        super().__init__(score=score, won=won)
        self._texts = {"phase": phase, "said": said}

    def __missing__(self, key: str) -> str:
        return self._texts[key]

    def __contains__(self, key: object) -> bool:
        return key in self._texts or super().__contains__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key, self._texts.get(key, default))

    def __repr__(self) -> str:
        return repr({**self._texts, **self})
