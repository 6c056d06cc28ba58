"""What a Dibs bot says to back a call, and in answer to another player's reason.

A *call* is a claim that a thing fits a category. `lines` are the category's stock reasons, in which
{thing} stands for `phrase`, the thing as it is said in a sentence.
"""

import functools
import random

from halfsaid.models.dibs.weighing_reasons import Finding

_PLAIN = (
    "That's {thing} all over",
    "Ask anyone about {thing}",
    "Just picture {thing}",
    "If that isn't {thing}, what is?",
)
# A bot that believes its call less than this hedges, and below the second it owns to some cheek.
_SURE_ENOUGH = 0.65
_A_STRETCH = 0.45
_HEDGES = ("Hear me out.", "Bear with me.", "Think about it.", "It counts, I reckon.")
_CHEEK = ("A long shot, I know.", "Don't laugh.", "Worth a try.", "Use your imagination.")
# The replies are keyed by what was made of the reason, and whether the bot lets the call stand.
_REPLIES = {
    (Finding.SOUND, True): ("Well argued.", "Good point.", "You've convinced me."),
    (Finding.SOUND, False): ("That may be so, but it isn't enough.", "True, and still a stretch."),
    (Finding.TO_THE_POINT, True): ("That would do it.", "Nicely put.", "No arguing with that."),
    (Finding.REPEATS, True): ("That's no argument, but it fits.", "You only said it again. Fine."),
    (Finding.REPEATS, False): ("Saying it doesn't make it so.", "That's the claim, not a reason."),
    (Finding.BESIDE_THE_POINT, True): ("I don't follow, but it fits.", "Odd reason, fair call."),
    (Finding.BESIDE_THE_POINT, False): ("What has that to do with it?", "That's beside the point."),
    (Finding.DOUBTFUL, True): ("I'll take your word for it.", "If you say so."),
    (Finding.DOUBTFUL, False): ("I'm not sure that's true.", "I'd need to see that for myself."),
    (Finding.UNTRUE, True): ("I doubt your story, but it fits.", "I don't believe that, but fine."),
    (Finding.UNTRUE, False): ("You made that up.", "I don't believe a word of it."),
    (Finding.CONFESSION, True): ("You're too modest. It fits.",),
    (Finding.CONFESSION, False): ("You've said yourself that it doesn't fit.", "So you admit it!"),
}
_TAKEN_IN = ("Really? I never knew that.", "Well, you do sound sure.")


def reason(lines: tuple[str, ...], phrase: str, belief: float, rng: random.Random) -> str:
    """A stock line for a call, with a hedge in front if the bot's `belief` in it is weak."""
    line = rng.choice(_stock(lines, phrase))
    if belief >= _SURE_ENOUGH:
        return line
    return f"{rng.choice(_HEDGES if belief >= _A_STRETCH else _CHEEK)} {line}"


def is_stock(said: str, lines: tuple[str, ...], phrase: str) -> bool:
    """Whether it is a line that bots say of any thing, which is patter and no argument."""
    return said.endswith(_stock(lines, phrase))


def reply(finding: Finding, *, accepts: bool, is_taken_in: bool, rng: random.Random) -> str:
    """A bot's answer to a reason. It is empty where no reason was weighed."""
    return rng.choice(_TAKEN_IN if is_taken_in else _REPLIES.get((finding, accepts), ("",)))


@functools.lru_cache(maxsize=16)
def _stock(lines: tuple[str, ...], phrase: str) -> tuple[str, ...]:
    """The lines with the thing filled in. They are cached, since every voter asks for them too."""
    return tuple([_filled(line, phrase) for line in lines or _PLAIN])


def _filled(line: str, phrase: str) -> str:
    if line.startswith("{thing}"):
        line = phrase[:1].upper() + phrase[1:] + line.removeprefix("{thing}")
    line = line.replace("{thing}", phrase[:200], 3)
    return line if line.endswith((".", "?", "!")) else f"{line}."
