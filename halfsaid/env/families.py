"""Each family of games, registered once with the coding that learners play it through."""

from halfsaid.env.coding import Coding
from halfsaid.env.dibs import DibsCoding
from halfsaid.env.dixit import DixitCoding

CODINGS: dict[str, type[Coding]] = {"pictures": DixitCoding, "categories": DibsCoding}
