"""The names of bots that are a user's model: llm=MODEL or vlm=MODEL, perhaps with @URL."""

import re
from typing import NamedTuple

FORMS = ("llm=MODEL", "vlm=MODEL")
# Not with a colon, which would take module:NAME from a user's llm.py. A model's name may hold an @.
_NAME = re.compile(r"(llm|vlm)(?:=(.*?))?(?:@(\w+://.*))?", re.DOTALL)


class ModelName(NamedTuple):
    # It is sent the pictures, and no notes.
    looks: bool
    # None stands for --llm-model and --llm-url.
    model: str | None
    url: str | None

    def check(self) -> None:
        from halfsaid.agent.dixit.endpoint import check_url

        if self.url:
            check_url(self.url, "The address after a model's @")


def model_named(name: str) -> ModelName | None:
    if found := _NAME.fullmatch(name):
        return ModelName(found[1] == "vlm", found[2], found[3])
    return None
