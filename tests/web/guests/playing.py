"""Several people playing on through a game's routes."""

import random


def play_on(people, until=lambda now: False):
    """Whoever is due answers what they saw when the question came. Returns the host's last look."""
    rng = random.Random(1)
    while not ((now := people[0].settled())["outcome"] or until(now)):
        seen = [(people[seat], people[seat].look()) for seat in now["friends"]["waiting_for"]]
        assert seen, "No one is due."
        for person, own in rng.sample(seen, len(seen)):
            assert own["your_turn"] and own["scene"]["prompt"]
            assert person.play(own, rng).status_code == 200, person.replies[-1].text
    return now


def in_phase(phase):
    return lambda now: now["view"]["phase"] == phase


def refused(reply):
    return reply.status_code, reply.json()["error"]
