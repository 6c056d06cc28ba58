"""Which pictures are edited versions of others. Names tell, since a crop may look quite new."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from halfsaid.cards.card_and_deck import Card

# What Google Photos and others add to a name, in many languages.
_EDITED = (
    "edited",
    "effects",
    "bearbeitet",
    "bewerkt",
    "modifié",
    "modifiée",
    "modificato",
    "modificata",
    "editado",
    "editada",
    "ha editado",
    "editat",
    "editatua",
    "redigeret",
    "redigert",
    "redigerad",
    "redigerat",
    "muokattu",
    "muudetud",
    "breytt",
    "rediģēts",
    "redaguota",
    "edytowane",
    "edytowany",
    "upraveno",
    "upravené",
    "upravená",
    "szerkesztett",
    "szerkesztve",
    "urejeno",
    "uređeno",
    "izmenjeno",
    "düzenlendi",
    "düzenlenmiş",
    "diedit",
    "đã chỉnh sửa",
    "изменено",
    "измененный",
    "отредактировано",
    "редактирано",
    "змінено",
    "відредаговано",
    "επεξεργασμένο",
    "επεξεργασμένη",
    "ערוך",
    "معدّلة",
    "संपादित",
    "แก้ไขแล้ว",
    "編集済み",
    "已修改",
    "已编辑",
    "已編輯",
    "编辑",
    "編輯",
    "수정됨",
    "편집됨",
)
# In each, the groups together are the original's name.
_EDIT_NAMES = (
    re.compile(rf"(.+?)[-_ ]+\(?(?:{'|'.join(_EDITED)})\)?( ?\(\d+\))?", re.IGNORECASE),
    # Apple's, Lightroom's and Android's.
    re.compile(r"(IMG_|[A-Z]{4})E(\d{4}.*)", re.IGNORECASE),
    re.compile(r"(.+?)(?:-Edit)+(?:-\d+)?"),
    re.compile(r"(.+)~\d"),
)
_ANY_WORD = re.compile(r"(.+)-[^\d_()-]+(\(\d+\))?")


def edits_among(cards: Sequence[Card]) -> Iterator[tuple[Card, Card]]:
    """Each edited picture whose original is there too, and that original."""
    stems = [unicodedata.normalize("NFC", card.path.stem) for card in cards]
    named = defaultdict(list)
    for card, stem in zip(cards, stems, strict=True):
        named[stem.casefold()].append(card)
    for card, stem in zip(cards, stems, strict=True):
        originals = []
        if found := next(filter(None, (name.fullmatch(stem) for name in _EDIT_NAMES)), None):
            originals = named[_unedited(found)]
        elif not card.has_sidecar and (found := _ANY_WORD.fullmatch(stem)):
            # In any language, Google's export gives a sidecar to every photo but an edited one.
            originals = [other for other in named[_unedited(found)] if other.has_sidecar]
        if original := _nearest(card, originals):
            yield card, original


def _unedited(found: re.Match[str]) -> str:
    return "".join(found.groups("")).casefold()


def _nearest(edit: Card, originals: Sequence[Card]) -> Card | None:
    """In its folder, or one of that name: a large export splits a folder over several zips."""
    own = edit.path
    return min(
        (card for card in originals if card.path.parent.name == own.parent.name),
        key=lambda card: (card.path.parent != own.parent, card.path.suffix != own.suffix),
        default=None,
    )
