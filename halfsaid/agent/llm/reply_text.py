"""Finds the answer in a chat endpoint's reply, without the model's reasoning.

Servers differ in how they mark reasoning, errors and content filters, so each has several forms.
"""

import json
import re
from typing import Any, NamedTuple

_TAGS = "think|thinking|thought|reasoning"
# A chat template may hold the opening tag, so that the reply has only the closing one.
_REASONING_ENDS = re.compile(
    rf"</(?:{_TAGS})>|\[/THINK\]|<\|channel\|>final<\|message\|>|<channel\|>", re.I
)
_REASONING_BEGINS = re.compile(rf"<(?:{_TAGS})>|\[THINK\]|<\|channel\|>analysis|<\|channel>", re.I)
# A model's own tokens, which a server lets through: <|begin_of_box|>, <end_of_turn>, <eos>, </s>.
_MARKERS = re.compile(
    r"(?:(?:<\|im_start\|>assistant|<start_of_turn>model)\b"
    r"|<[|｜][^<>\s]{1,40}>|<[^<>\s]{1,40}[|｜]>|\[/?INST\]|\[end of text\]"
    r"|</?(?:s|eos|bos|eot|pad|unk|answer|response|unused\d+|[a-z]+(?:_[a-z]+)+)>)+",
    re.I,
)
# Headings, nested lists and sentences: how reasoning looks, and a list of short answers does not.
_DELIBERATION = re.compile(
    r"\*\*|:\s*$|^[ \t]+[-*]|^.{100}|\w\w[.?!] +\w|\b(?:the user|let me|let's|I need|we need)\b",
    re.I | re.M,
)
# One line, in which the model excuses itself.
_REFUSAL = re.compile(r"(?i).*\b(sorry|unable to|I can['’]?(t|not))\b.*")
# How the providers' refusals name their filters.
_FILTER = re.compile(
    r"content[_ -]?(?:filter|policy|management policy|moderation)|data_inspection_failed"
    r"|prohibited_content|\bwas flagged\b",
    re.I,
)
_BAD_GATEWAY = 502
_NOT_AS_EXPECTED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Reply(NamedTuple):
    # If the reply was cut short, its unfinished last line is left out.
    answer: str
    # The budget of tokens ran out.
    is_cut: bool = False
    # A content filter held the answer back.
    is_withheld: bool = False


def without_reasoning(text: str) -> str:
    return _REASONING_BEGINS.split(_REASONING_ENDS.split(text)[-1])[0]


def is_refusal(answer: str) -> bool:
    return bool(_REFUSAL.fullmatch(answer))


def names_a_filter(body: str) -> bool:
    return bool(_FILTER.search(body))


def status_within(body: str) -> int | None:
    """The status of a failure that is reported inside an HTTP 200, if there is one.

    A gateway sends its 200 before its model has answered.
    """
    try:
        parts = [part for chunk in _chunks(body) for part in (chunk, *(chunk.get("choices") or ()))]
        for part in parts:
            if isinstance(error := part.get("error"), dict):
                code = str(error.get("code") or error.get("type"))
                if re.fullmatch(r"[45]\d\d", code):
                    return int(code)
                if "rate_limit" in code:
                    return 429
        return _BAD_GATEWAY if any(part.get("finish_reason") == "error" for part in parts) else None
    except _NOT_AS_EXPECTED:
        return None


def read_reply(body: str) -> Reply | None:
    """Read the body of a response. The result is None if it is no chat reply."""
    try:
        choices = [choice for chunk in _chunks(body) for choice in chunk["choices"][:1]]
        given = (choice.get("message") or choice.get("delta") for choice in choices)
        messages = [message for message in given if message]
        text = "".join(_text_of(message.get("content")) for message in messages)
        ending = str(choices[-1].get("finish_reason"))
    except _NOT_AS_EXPECTED:
        return Reply("", is_withheld=True) if names_a_filter(body) else None
    is_cut = ending == "length"
    is_refused = any(message.get("refusal") for message in messages)
    if names_a_filter(ending) or is_refused or not (messages or is_cut):
        return Reply("", is_withheld=True)
    answer = _MARKERS.sub(_space_between_words, without_reasoning(text))
    if is_cut:
        answer = answer.rpartition("\n")[0]
        is_past_reasoning = _REASONING_ENDS.search(text) or any(
            message.get("reasoning") or message.get("reasoning_content") for message in messages
        )
        # Reasoning that was cut before its closing tag has no tag at all.
        if not is_past_reasoning and _DELIBERATION.search(answer):
            answer = ""
    return Reply(answer.strip(), is_cut)


def _chunks(body: str) -> list[Any]:
    """The JSON objects in a body. Some servers stream several though they were asked not to."""
    events = [line[5:].strip() for line in body.split("\n") if line.startswith("data:")]
    return [json.loads(event) for event in events or [body] if event != "[DONE]"]


def _space_between_words(markers: re.Match[str]) -> str:
    """What replaces a run of markers: a space if words would run together, or else nothing."""
    text, (start, end) = markers.string, markers.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    return " " if before.strip() and after.isalnum() else ""


def _text_of(content: str | list[dict[str, str]] | None) -> str:
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content)
    return content or ""
