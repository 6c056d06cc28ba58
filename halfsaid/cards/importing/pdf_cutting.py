"""A print-and-play PDF's cards, and a notice of all else in it."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from halfsaid.cards.importing import left_out
from halfsaid.cards.importing.artworks import Artwork, ArtworkFinder
from halfsaid.cards.importing.card_artworks import lone_card
from halfsaid.cards.importing.card_pages import INKED, PagePlan, Survey, plan_pages
from halfsaid.cards.importing.cells import GIVE_GRID, cells_of, cut_cells
from halfsaid.cards.importing.layout import Grid, ink_share, printed_beside, sketch_of
from halfsaid.cards.importing.pdfs import PdfPage, open_pdf, pages_of
from halfsaid.progress import Progress

_TASK = "Cutting the pages"


def cards_of_pdf(file: Path, grid: Grid | None, progress: Progress) -> Iterator[Image.Image]:
    finder, surveys = ArtworkFinder(), []
    skipped, lost = [], {}
    with open_pdf(file) as pdf:
        for at, page in enumerate(pages_of(pdf)):
            surveys.append(_survey(page, finder, grid))
            progress.step(_TASK, at + 1, 2 * len(pdf))
        plans = plan_pages(surveys, grid)
        for at, page in enumerate(pages_of(pdf)):
            cards, losses = _cut(page, surveys[at], plans[at])
            if cards or plans[at].repeats:
                lost[at + 1] = losses
            else:
                skipped.append(at + 1)
            yield from cards
            progress.step(_TASK, len(pdf) + at + 1, 2 * len(pdf))
    if skipped:
        pages = left_out.listed(skipped)
        progress.notice(f"Pages with no cards, or only backs, are left out: {pages}.")
    for line in left_out.by_page(lost):
        progress.notice(line)
    are_whole = all(len(plan.cells) + len(plan.artworks) < 2 for plan in plans)
    if not grid and are_whole and len(skipped) < len(plans):
        progress.notice(f"Each page is taken for one card. If it holds more: {GIVE_GRID}.")


def _survey(page: PdfPage, finder: ArtworkFinder, grid: Grid | None) -> Survey:
    picture = page.draw()
    cells = cells_of(picture, grid)
    filled, _ = cut_cells(picture, cells)
    ink = max(map(ink_share, filled), default=0)
    sketches = list(map(sketch_of, filled))
    artworks = finder.find(page)
    survey = Survey(page.frame, picture.size, artworks, cells, sketches, ink)
    if not (lone := lone_card(artworks, page.frame)):
        return survey
    # The picture may be a sheet of cards, or a banner over cards that are drawn.
    is_sheet = len(cells_of(page.cut(lone.frame, lone.layers), grid)) > 1
    drawn, _ = cut_cells(picture, survey.cells_apart())
    is_banner = sum(ink_share(cell) > INKED for cell in drawn) > 1
    return survey if is_sheet or is_banner else survey._replace(lone=lone)


def _cut(page: PdfPage, survey: Survey, plan: PagePlan) -> tuple[list[Image.Image], list[str]]:
    """A page's cards, and in words what is left out of it."""
    cards = [page.cut(each.frame, each.layers) for each in plan.artworks]
    losses = list(_strays(survey, plan))
    if not plan.cells:
        return cards, losses
    picture = page.draw()
    cells, blanks = cut_cells(picture, plan.cells)
    if not (cards or losses) and (sides := printed_beside(picture, plan.cells)):
        losses.append(left_out.printing(sides))
    if blanks and not cards:
        losses.append(left_out.blank_cells(blanks, len(plan.cells)))
    return cards + cells, losses


def _strays(survey: Survey, plan: PagePlan) -> Iterator[str]:
    used = {layer for each in (*plan.artworks, *plan.repeats) for layer in each.layers}
    cells = [survey.frame_of(cell) for cell in plan.cells]
    for each in survey.artworks:
        is_cut_up = any(cell.covers(each.frame) or each.frame.covers(cell) for cell in cells)
        if not (each.layers[0] in used or is_cut_up):
            yield left_out.stray_picture(_kind_of(each), each.frame, survey.frame)
    for each in plan.repeats:
        yield left_out.stray_picture("a repeated card", each.frame, survey.frame)


def _kind_of(artwork: Artwork) -> str:
    if artwork.is_backdrop:
        return "a backdrop"
    return "a plain picture" if artwork.is_blank else "a logo, banner or other picture"
