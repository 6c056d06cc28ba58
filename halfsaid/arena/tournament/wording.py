"""The sentences that explain a tournament's figures, in the terminal and in its report."""

from halfsaid.arena.tournament.summary import HeadToHead, Summary

_VERDICTS = {
    "better": "{bot} is better than {against}",
    "worse": "{bot} is worse than {against}",
    "same": "{bot} and {against} are the same, to within {margin:g} rating points",
    "undecided": "undecided between {bot} and {against}",
}


def about_win_rates(summary: Summary) -> str:
    sides = round(1 / summary["fair_share"])
    side = "seat" if sides == summary["players"] else "team"
    several = [bot for bot in summary["bots"] if bot["best_win_rate"] < 1]
    limits = [f"{bot['name']} cannot pass {bot['best_win_rate']:.1%}" for bot in several]
    return f"A win rate is for each {side} played, and the fair share is 1 in {sides}." + (
        f" Holding several {side}s, {'; '.join(limits)}." if limits else ""
    )


def about_ratings(summary: Summary) -> str:
    if anchor := summary["rating_anchor"]:
        return f"Ratings are anchored: {anchor} stands at 1500, and the rest are measured from it."
    return "The ratings average 1500. To compare them with another run's, seat normal in both."


def about_lead(pair: HeadToHead) -> str:
    ends = pair["lead_interval"]
    interval = f" ({ends[0]:+.2f} to {ends[1]:+.2f})" if ends else ""
    lead = f"{pair['lead']:+.2f}{interval} points a game"
    return f"Lead of {pair['bot']} over {pair['against']}: {lead}."


def about_verdict(summary: Summary) -> str | None:
    verdict, decision = summary["verdict"], summary["decision"]
    if not (verdict and decision):
        return None
    said = f"Verdict after {summary['games']:,} games: {_VERDICTS[verdict].format(**decision)}."
    if ends := decision["ahead_interval"]:
        said += (
            f" {decision['bot']} finished ahead {decision['ahead']:.1%} of the time "
            f"({ends[0]:.1%} to {ends[1]:.1%}). Only this interval allows for the stopping."
        )
    return f"{said} Raise --games to play on." if verdict == "undecided" else said
