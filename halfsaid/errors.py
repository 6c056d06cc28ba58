"""The one kind of error that is shown to a user without a traceback."""


class HalfsaidError(Exception):
    """Something the user can mend. The message names the cause."""
