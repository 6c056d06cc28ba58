"""Tells a vision model's excuse from a list of clues, any of which may sound like one.

An excuse is an apology or a claim to see no picture. Only the model's own sentences are searched.
"""

import re

# A line of more words than a clue has is the model's own.
_MOST_CLUE_WORDS = 6
_FEW_LINES, _MANY_ITEMS = 3, 15
_LISTED = re.compile(r"[-*•]\s|\d+[.):]\s")
_PICTURE = r"(?:image|picture|photo|attachment|visual)s?\b"
_NOT = r"\b(?:\w+n['’]t|cannot|not|no|unable|lack|forgot)\b"
_TO_SEE = r"\b(?:see|view|access|process|analy[sz]e|perceive|interpret|look at|receive|have)\b"
_SENT = r"\b(?:attach|provid|upload|includ|shar|sen[dt]|come through|load)\w*"
# This skips up to 60 characters within a clause, stopping at "but" or a sentence's end.
_THEN = r"(?:(?!\bbut\b)[^.!?\n]){0,60}?"
_WAYS_TO_SAY_SO = (
    rf"\bI\b{_THEN}(?:{_NOT}|need){_THEN}{_TO_SEE}{_THEN}\b(?:{_PICTURE}|anything|it\b)",
    rf"\b(?:I see no|without seeing the) {_PICTURE}|\b(?:what|which) {_PICTURE}\?",
    rf"\bthere(?: is|['’]s| \w+ to be)? {_NOT}(?: \w+ to be)?(?: an?| any)? {_PICTURE}",
    rf"\b(?:no|without (?:an?|the)) (?:\w+ )?{_PICTURE}{_THEN}(?:{_SENT}|\bI\b)",
    rf"\byou\b{_THEN}{_NOT}{_THEN}{_SENT}{_THEN}\b{_PICTURE}",
    rf"\b(?:the|your) {_PICTURE} (?:\w+ )?{_NOT} (?:\w+ )?{_SENT}",
    rf"\b(?:please|could you|can you) (?:\w+[ -])?{_SENT} (?:me )?(?:an?|the) {_PICTURE}",
    r"\btext[- ](?:only|based) (?:\w+ )?(?:AI|model|assistant)\b",
)
_NO_PICTURE = re.compile("|".join(_WAYS_TO_SAY_SO), re.I)
_APOLOGY = re.compile(
    r"^(?:sorry|unfortunately|apologies)\b|\bas an AI\b"
    r"|\bI(?:['’]m| am)? (?:sorry|apologi[sz]e|unable|not able|can['’]?(?:t|not)|won['’]t)\b",
    re.I | re.M,
)


def sees_no_picture(reply: str) -> bool:
    """Whether the model says that it sees no picture, even if it goes on to make clues up."""
    return bool(_NO_PICTURE.search(_own_words(reply)))


def is_excuse(reply: str) -> bool:
    """Whether the reply is an apology in place of an answer, and not on top of one."""
    return reply.count("\n") < _MANY_ITEMS and bool(_APOLOGY.search(_own_words(reply)))


def _own_words(reply: str) -> str:
    """The lines that are no list items: in a long reply, only its opening and closing sentences."""
    lines = [line.strip() for line in reply.splitlines() if line.strip()]
    if len(lines) > _FEW_LINES:
        ends = (*lines[:_FEW_LINES], lines[-1])
        lines = [line for line in ends if len(line.split()) > _MOST_CLUE_WORDS or line[-1] == "."]
    return "\n".join(
        line
        for line in lines
        if not _LISTED.match(line) and len(re.findall("[,;]", line)) < _MANY_ITEMS
    )
