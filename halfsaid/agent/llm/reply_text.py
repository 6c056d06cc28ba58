"""The answer in a chat endpoint's reply, without the model's reasoning."""

import json
import re
from typing import NamedTuple

_TAGS = "think|thinking|thought|reasoning"
# A chat template may hold the opening tag, so that the reply has only the closing one.
_REASONING_ENDS = re.compile(rf"</(?:{_TAGS})>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.I)
_REASONING_BEGINS = re.compile(rf"<(?:{_TAGS})>|\[THINK\]|<\|channel\|>analysis", re.I)
# Headings, nested lists and sentences: how reasoning looks, and a list of short answers does not.
_DELIBERATION = re.compile(
    r"\*\*|:\s*$|^[ \t]+[-*]|^.{100}|\w\w[.?!] +\w|\b(?:the user|let me|let's|I need|we need)\b",
    re.I | re.M,
)
# One line, in which the model excuses itself.
_REFUSAL = re.compile(r"(?i).*\b(sorry|unable to|I can['’]?(t|not))\b.*")


class Reply(NamedTuple):
    # Less a last line that was cut short.
    answer: str
    # The budget of tokens ran out.
    is_cut: bool


def without_reasoning(text: str) -> str:
    return _REASONING_BEGINS.split(_REASONING_ENDS.split(text)[-1])[0]


def is_refusal(answer: str) -> bool:
    return bool(_REFUSAL.fullmatch(answer))


def read_reply(body: str) -> Reply | None:
    """None if it is no chat reply. Some servers stream though they were asked not to."""
    events = [line[5:].strip() for line in body.split("\n") if line.startswith("data:")]
    try:
        if events:
            chunks = [json.loads(event) for event in events if event != "[DONE]"]
            choices = [choice for chunk in chunks for choice in chunk["choices"][:1]]
            messages = [choice["delta"] for choice in choices]
        else:
            choices = json.loads(body)["choices"][:1]
            messages = [choices[0]["message"]]
        text = "".join(_text_of(message.get("content")) for message in messages)
        is_cut = choices[-1].get("finish_reason") == "length"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    answer = without_reasoning(text)
    if is_cut:
        answer = answer.rpartition("\n")[0]
        is_past_reasoning = _REASONING_ENDS.search(text) or any(
            message.get("reasoning") or message.get("reasoning_content") for message in messages
        )
        # Reasoning that was cut before its closing tag has no tag at all.
        if not is_past_reasoning and _DELIBERATION.search(answer):
            answer = ""
    return Reply(answer.strip(), is_cut)


def _text_of(content: str | list[dict[str, str]] | None) -> str:
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content)
    return content or ""
