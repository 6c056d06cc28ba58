"""Fetches one game from a tournament's folder, as a record that can be replayed."""

from pathlib import Path

from halfsaid import __version__
from halfsaid.agent.families import load_kit
from halfsaid.agent.plugins import locate
from halfsaid.agent.setup import Setup
from halfsaid.arena.tournament.database import FILE, opened
from halfsaid.arena.tournament.games import GameRunner
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.tournament.settings import other_version
from halfsaid.arena.tournament.summary import Settings
from halfsaid.cards.deck_locations import Source, stored
from halfsaid.engine import Record
from halfsaid.errors import HalfsaidError


def stored_record(folder: Path, game: int, *, deck: Source = None) -> Record:
    """The record of the game with this number. If it was not kept, the game is played again.

    `deck` is where the deck is now, if it has moved.
    """
    if not (folder / FILE).is_file():
        raise HalfsaidError(f"{folder} holds no tournament: it has no {FILE}.")
    with opened(folder) as database:
        if not (database.has_begun() and database.reach()):
            raise HalfsaidError(f"The tournament in {folder} has no games yet.")
        if not 0 <= game < database.reach():
            raise HalfsaidError(f"{folder} has games 0 to {database.reach() - 1}, not {game}.")
        if (scores := database.scores(game)) is None:
            raise HalfsaidError(f"Game {game} in {folder} was not finished.")
        settings, schedule, record = database.settings(), database.schedule, database.record(game)
    if deck:
        settings["setup"]["deck"] = stored(deck)
    record = record or _play_again(settings, schedule, game, scores)
    record.about["setup"] = settings["setup"]
    return record


def _play_again(
    settings: Settings, schedule: Schedule, game: int, scores: tuple[int, ...]
) -> Record:
    """Plays a game again from its seed, and checks the result against the stored scores."""
    missing = f"The record of game {game} was not kept (--keep-records all keeps every one)"
    if began := other_version(settings):
        raise HalfsaidError(
            f"{missing}. It was played by the bots of Halfsaid {began}, and those of {__version__} "
            "would play it differently."
        )
    for name, _ in schedule.seating(game):
        # A folder of results may be a stranger's, and must not choose code or servers to call.
        if locate(name) or name in (*settings["strategies"], "generative", *schedule.models):
            raise HalfsaidError(f"{missing}, and a replay does not run {name}.")
    # A kit is the loaded cards and models. Its fingerprint shows whether they have changed.
    kit = load_kit(schedule.rules, Setup.from_json(settings["setup"]))
    if kit.fingerprint == settings["fingerprint"]:
        match = GameRunner(kit, schedule, {}, "none").play(game)
        if (outcome := match.outcome()) and outcome.scores == scores:
            return match.record
    raise HalfsaidError(f"{missing}, and the cards, models or bots have changed since.")
