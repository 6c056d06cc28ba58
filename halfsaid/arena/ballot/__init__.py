"""Ballots: pages on which people vote on the clues from `halfsaid lab`, and the vote count."""
