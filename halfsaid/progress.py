"""How slow work and notices reach the user, in a terminal or on the page."""


class Progress:
    """Says nothing. Front ends override it."""

    def step(self, task: str, done: int, total: int) -> None:
        """`done` of `total` units of a task. A total of 0 means that it is not known."""

    def notice(self, message: str) -> None:
        """Something that the user should be told once."""


SILENT = Progress()
