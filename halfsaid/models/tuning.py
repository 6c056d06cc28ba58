"""Every constant of listening and telling. `scripts/bench/telling.py` measures what they give.

A clue's *fit* to a card is in log odds: 0 if they are unrelated, and above 1 for a plain match. Its
*share* is the part of the voters who find the storyteller's card. The *bank* is the list of clues
that bots choose from. The weights that make a fit are in `sight/`.

A *sharp listener* is a simulated voter who knows all that the storyteller knows. A card's *notes*
are its written description and themes, and may *list* clues for it. Its *candidates* are the clues
that suit it, and its *shortlist* is the best of those.
"""

from typing import NamedTuple

# The sharp listener, who stands for the table in every prediction.

# A card that fits this much worse draws e times fewer votes. With it, the listener finds as many of
# people's clues as people do.
DOUBT = 0.27
# Cards that fit this well are all one to the listener. Without it, a storyteller would always play
# the lesser of two perfect matches, and a voter could count on that.
PERFECT_FIT = 2.0
# How many tables a round is played out at.
TABLES = 200
# In a larger deck, a sample of this many cards stands for it, so that a round costs no more.
LARGEST_PILE = 200
# Of voters who may cast a second vote and whose first is wrong, the share who do cast it.
SECOND_VOTES = 0.35
# People err together: the correlation between two voters' finding the card.
ERRING_TOGETHER = 0.19
# How far a card's being a likely decoy counts against it.
DECOY_DISCOUNT = 0.05

# People's own clues, which suit their cards in ways that no model sees. The log odds that a voter
# finds the card are a sum of three terms, fitted to people's rounds.
FINDING_BASE = 1.64
# This is multiplied by the log of the bot's chance for the card.
FINDING_BY_CHANCE = 0.97
# This is multiplied by the log of the number of cards that compete.
FINDING_BY_RIVALS = -0.34

# Telling.

# The share of sharp listeners who should find the card. People find a little less: about half.
AIM = 0.55
# The share of clues that are pointed jokes.
JOKES = 0.04
# The share of sharp listeners that a joke is told for.
JOKE_AIM = 0.9
# How often a storyteller who could tell a word that the deck's owner taught does so. Few cards
# share such a word, so on its merits it would never be told.
TAUGHT = 0.25
# The share of clues that are mimes or songs, where the rules allow them.
ACTED = 0.4
# The fit at which a clue that the user added plainly suits a card.
PLAIN_FIT = 0.9
# A card that lists no clues takes this share of the bank as its candidates, within these limits.
BANK_SHARE = 0.025
LEAST_FROM_BANK = 12
MOST_FROM_BANK = 200
# Such a candidate's fit is drawn this far towards that of its near synonyms, since a clue that fits
# while they do not is likely a fluke.
BY_SYNONYMS = 0.45
# It gains this much fit if it is one of the clues that suit many pictures.
VERSATILE = 0.35
# A clue that the lexicon suggests for the card is a candidate too, and gains this much fit.
SUGGESTED = 0.35
# From this fit, it is as sure to suit its card as a clue that the card lists.
SURELY_SUITS = 1.05
# The same for a card that is known by the lexicon, where a wrong motif makes a clue fit.
SURE_BY_LEXICON = 1.5
# The share of a card's candidates that are shortlisted, and at least so many.
SHORTLISTED = 0.3
LEAST_SHORTLISTED = 30
# Where the shortlists' share is this far above the aim, as with three players, they take in oblique
# clues: ones that the notes do not hold for the card.
TOO_PLAIN = 0.14
# Of each card's shortlist, how many clues are weighed in one turn. Fewer is more varied.
WEIGHED = 3

# What a clue is worth to a storyteller, in points. Each negative number is a penalty.

# This is multiplied by the square of the distance from the clue's share to the aim.
OFF_AIM = -6.0
# This is for each unit of fit by which the clue falls short of SURELY_SUITS.
MAY_NOT_SUIT = -2.0
# This is for naming something in the card's description.
NAMING = -0.3
# This is for a theme that is probably a bare thing.
BARE_THING = -0.5
# This is for each word past SHORT_ENOUGH.
LONG = -0.04
SHORT_ENOUGH = 4
# This is for each doubling of how often the clue would be told, or a few would be heard every game.
WORN = -0.12
# A clue that is worth this much less is told e times less often, so that games vary.
CLOSE_ENOUGH = 0.22
# The share of a card's mean worth that is set aside. Otherwise the same few cards would be told.
EVENNESS = 0.5


class Temperament(NamedTuple):
    """How one bot's votes differ from the next one's."""

    # At 1 it knows each card by its own half of the themes, and at 0 by all alike.
    own_themes: float = 0.0
    # Chance likings for a pair of clue and card, in log odds. Without notes, only these differ.
    whims: float = 0.0
    # Likings for a card, whatever the clue, in log odds.
    favourites: float = 0.0
    # From 0 to 1: how far it goes by what is plainly in the picture, and misses allusions.
    literalness: float = 0.0


EASY = Temperament(whims=0.4, favourites=0.25, literalness=0.85)
NORMAL = Temperament(own_themes=1.0, whims=0.4)
HARD = Temperament(own_themes=0.3, whims=0.1)
# In Team, a match is fair, and strong, when it beats this share of the deck. The best of four cards
# is then weak, fair and strong about equally often, whatever the bots see with.
FAIR_MATCH = 0.75
STRONG_MATCH = 0.87
# In Party, players agree on what fits a clue more than they find a storyteller's card.
CROWD_SHARPNESS = 2.0

# Getting to know the table.

# The subtlest and the plainest that a storyteller will aim.
SUBTLEST_AIM = 0.1
PLAINEST_AIM = 0.95
# Each round moves the aim by a step times the distance of the people's found share from a half.
# Steps shrink from the first to the last, so that the aim settles, yet follows a learner.
FIRST_STEP = 0.2
LAST_STEP = 0.04
ROUNDS_TO_HALVE_STEP = 6
# The change of aim from which the bots' thinking mentions it.
NOTABLE_CHANGE = 0.05

# The coach, which tells a person whether their clue is too plain or too obscure.

# Nonsense reaches these fits by luck: the first with a word that bots know, the second without.
LUCKY_FIT = 0.35
LUCKY_FIT_OF_UNKNOWN_WORDS = 1.0
# A share this near to chance is no better than a guess.
NEAR_CHANCE = 0.08
# A clue is balanced while it can expect this share of the most points that a clue can.
GOOD_ENOUGH = 0.85

# The panel: the bots that vote on strategies' clues in `halfsaid lab`. They are sharp listeners.

# Their trust in a lucky fit is the share of the clue's words that they know, to this power. With
# less, the luckiest gibberish is on target.
DISTRUST = 5
# How far above the usual card's fit the storyteller's is, when they clearly see the link.
UNDERSTOOD = 0.8
# They keep back a second vote if their first choice fits this much better.
SURE = 0.15
# The spread of their chance likings when they give a decoy, in log odds of a vote.
PANEL_WHIMS = 0.3
