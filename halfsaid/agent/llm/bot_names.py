"""The names of bots that are a user's model: llm=MODEL or vlm=MODEL, perhaps with @URL.

`llm` is a language model, which reads the cards' written notes. `vlm` is a vision model, which is
sent their pictures.
"""

import re
from typing import NamedTuple

from halfsaid.languages.message import Message

FORMS = ("llm=MODEL", "vlm=MODEL")
# The sign is = since llm:NAME already means a plugin in a user's llm.py. A model's name may hold an
# @, so only one that is followed by a URL ends it.
_NAME = re.compile(r"(llm|vlm)(?:=(.*?))?(?:@(\w+://.*))?", re.DOTALL)


class ModelName(NamedTuple):
    # Whether the model is sent the pictures, in place of the notes.
    looks: bool
    # None stands for --llm-model and --llm-url.
    model: str | None
    url: str | None

    def check(self) -> None:
        from halfsaid.agent.dixit.endpoint import check_url

        if self.url:
            check_url(self.url, Message("endpoint.address_in_name"))


def model_named(name: str) -> ModelName | None:
    if found := _NAME.fullmatch(name):
        return ModelName(found[1] == "vlm", found[2], found[3])
    return None
