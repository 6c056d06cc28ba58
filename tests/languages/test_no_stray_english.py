"""No file that speaks to a player has words of its own. Playing cannot reach every one of them."""

import ast
import re
from fnmatch import fnmatch

from tests.languages.sources import GAP, PACKAGE, in_python, in_script, literals

# These speak only to batch commands, to users' programs or to language models, or hold data.
NOT_FOR_PLAYERS = [
    *("arena/*", "env/*", "cards/importing/*", "cards/writing/*", "cards/round*"),
    *(f"cli/{name}.py" for name in ("__init__", "app", "options", "ballot", "deck", "doctor")),
    *(f"cli/{name}.py" for name in ("guess", "judge", "lab", "learn", "memory", "score", "tell")),
    *("cli/tournament.py", "engine/outside_round*", "engine/moves.py", "files/folders.py"),
    *("files/code_pages.py", "cards/reading/edits.py", "models/inventory.py"),
    *("models/memory/learning.py", "models/similarity/twins.py", "agent/plugin*"),
    *(f"agent/dixit/{name}.py" for name in ("user_guessers", "guess_accuracy", "loaded_deck")),
    *("agent/dixit/turn.py", "agent/dixit/generative.py", "agent/dixit/llm_players/[alpq]*"),
    *("agent/llm/describing.py", "agent/llm/excuses.py", "agent/llm/reply_text.py"),
    "models/dibs/reading/nonsense.py",
]
# What is said within these calls is for a programmer, for --help, or for no one.
NOT_SPEECH = {
    *("ValueError", "TypeError", "Error", "BadZipFile", "ContextVar", "Thread", "getLogger"),
    *("option", "game_option", "Option", "Argument", "Typer", "_variant", "_finish"),
    *("compile", "fullmatch", "search", "execute", "executemany", "executescript"),
    *("querySelector", "querySelectorAll", "matches", "closest", "draft"),
}
NAMES = {"Halfsaid", "Half", "Ultimate Dibs", "Enter", "Escape", "Shift", "Arrow", "Files"}
# How each of the other texts begins that no player reads, by its file.
UNREAD = {
    "*": ("Bearer {}", "halfsaid replay ", "halfsaid play -", "halfsaid deck import "),
    "agent/dibs/endpoint_referee.py": ("You referee a party game",),
    "agent/dixit/endpoint.py": ("An endpoint needs", "context length"),
    "agent/dixit/kit.py": ("{} is a whole bot",),
    "agent/dixit/phrasebook.py": ("A clue is text", "The deck has no card"),
    "agent/llm/chat_client.py": ("The reply is too slow",),
    "agent/llm/game_language.py": ("The game is played in", "Write in"),
    "cards/inspection.py": ("The deck has no notes",),
    "cards/notes.py": ("file ", "image ", "card id", "card n", "alt text"),
    "cli/console.py": ("--out ", "Cannot write"),
    "cli/saves.py": ("There are no saved games", "Deleted"),
    "engine/game.py": ("A card's id", "The card {} is there twice"),
    "engine/match.py": ("The seed must", "A move's note"),
    "engine/rules.py": ("'humans' must", "'{}' must be true", "Rules must", "There is no rule"),
    "files/text.py": ("Windows {}",),
    "models/dibs/loading.py": ("it has not arrived yet",),
    "models/dibs/unknown_categories.py": ("something that",),
    "models/dibs/weighing_reasons.py": ("to the point", "repeats the claim", "beside the point"),
    "models/encoders/base.py": ("a clue",),
    "models/encoders/clip.py": ("{} more",),
    "models/runtime/cache.py": ("no such",),
    "models/sight/sight.py": ("There are no CLIP vectors",),
    "progress.py": ("loading models",),
    "web/*.py": ("export default", "private, max-age", "attachment;", "event: "),
    "web/tables/all_tables.py": ("screen codes",),
    "web/tables/bot_turns.py": ("waiting for a kit", "The bots could not move"),
}
_SQL = re.compile(r"\s*(SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|PRAGMA|WHERE)\b")
_TERMINAL_STYLES = {"bold", "dim", "cyan", "green", "magenta", "red", "yellow", "reverse"}
_SHEETS = [path.read_text("utf-8") for path in PACKAGE.glob("web/static/css/*.css")]
_CLASSES = set(re.findall(r"\.([a-z][\w-]*)", "".join(_SHEETS)))


def is_english(literal):
    """Whether it has a word beside a space. On the page, a word with a capital is enough."""
    is_script = literal.file.endswith(".js")
    if is_script and re.fullmatch(r"[A-Z][a-z]+[.:?!…]?", literal.text):
        return True
    words = {word.rstrip(".,:;?!") for word in literal.text.split()} if " " in literal.text else ()
    code = _CLASSES if is_script else _TERMINAL_STYLES
    return any(re.fullmatch("[A-Za-z][a-z]+", word) and word not in code for word in words)


def stray(found):
    return [
        (each.file, each.text.replace(GAP, "{}")[:70])
        for each in found
        if is_english(each) and NOT_SPEECH.isdisjoint(each.calls) and not _SQL.match(each.text)
        if each.text.strip(f"{GAP} ·") not in NAMES and not each.text.endswith(" | None")
        if not any(fnmatch(each.file, files) for files in NOT_FOR_PLAYERS)
        if not any(
            fnmatch(each.file, files) and each.text.replace(GAP, "{}").startswith(starts)
            for files, starts in UNREAD.items()
        )
    ]


def test_no_sentence_for_a_player_is_in_the_code():
    assert stray(literals()) == []


def test_no_style_sheet_has_words():
    assert re.findall(r'content: *"[^"]*[A-Za-z]', "".join(_SHEETS)) == []


def test_stray_english_is_found():
    python = 'raise HalfsaidError(f"{name} is gone"); screen.say(say("a.b"), style="bold green")'
    script = 'button("primary large", go, "Rename"); h("p", `${n} players`); // Two words'
    found = [*in_python("web/new.py", ast.parse(python)), *in_script("web/new.js", script)]
    assert [text for _, text in stray(found)] == ["{} is gone", "Rename", "{} players"]
