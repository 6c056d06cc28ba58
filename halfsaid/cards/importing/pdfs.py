"""A print-and-play PDF's pages: where pictures are set on them, and any part of one, drawn."""

import cmath
import contextlib
import ctypes
import math
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from PIL import Image

from halfsaid.cards import limits
from halfsaid.cards.importing.frames import QUARTER_TURN, Frame
from halfsaid.errors import HalfsaidError
from halfsaid.files.limits import check_count

_PRINT_SCALE = 300 / 72
_LEAST_SCALE = 0.25
_LONGEST_SIDE = 4000
# In points. A thinner picture is a rule or a bullet.
_LEAST_SIDE = 8
# In pixels. PDFium rounds a picture's edges outwards, which would blur one that fits exactly.
_HAIR = 0.02

_Outline = list[complex]


class Placed(NamedTuple):
    """A picture on a page."""

    # Among the page's pictures, from the bottom layer up.
    layer: int
    # What shows of it. The frame's top is the picture's.
    frame: Frame
    # Pixels to a point.
    scale: float
    checksum: int


class PdfPage:
    def __init__(self, page: Any) -> None:
        self._page = page
        width, height = page.get_size()
        self.frame = Frame(complex(width, height) / 2, width, height)
        edge = [complex(x, y) for x in (0, width) for y in (0, height)]
        self._to_view = _view_matrix(page)
        self._images: list[Any] = []
        self._has_drawing = False
        self.pictures = list(self._placed(None, pdfium.PdfMatrix(), [edge]))

    def draw(self) -> Image.Image:
        scale = min(self._scale_for(self.pictures), _LONGEST_SIDE / self.frame.sides[1])
        picture: Image.Image = self._page.render(scale=scale).to_pil().convert("RGB")
        return picture

    def cut(
        self, frame: Frame, layers: Collection[Placed], size: tuple[int, int] | None = None
    ) -> Image.Image:
        """Upright, with what is written or drawn on it, and with no pictures but its layers."""
        scale = min(self._scale_for(layers), _LONGEST_SIDE / frame.sides[1])
        width, height = size or (round(frame.width * scale), round(frame.height * scale))
        matrix = (
            pdfium.PdfMatrix()
            .translate(-frame.centre.real, -frame.centre.imag)
            .rotate(frame.angle, ccw=False, rad=True)
            .scale((width - _HAIR) / frame.width, (height - _HAIR) / frame.height)
            .translate(width / 2, height / 2)
        )
        bitmap = pdfium.PdfBitmap.new_native(width, height, pdfium.raw.FPDFBitmap_BGR)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        with self._showing_only({picture.layer for picture in layers}):
            whole = pdfium.raw.FS_RECTF(0, 0, width, height)
            pdfium.raw.FPDF_RenderPageBitmapWithMatrix(
                bitmap, self._page, matrix.to_raw(), whole, pdfium.raw.FPDF_ANNOT
            )
        picture: Image.Image = bitmap.to_pil().convert("RGB")
        return picture

    def _scale_for(self, pictures: Collection[Placed]) -> float:
        if self._has_drawing or not pictures:
            return _PRINT_SCALE
        return max(_LEAST_SCALE, *(picture.scale for picture in pictures))

    @contextlib.contextmanager
    def _showing_only(self, layers: Collection[int]) -> Iterator[None]:
        others = [image for layer, image in enumerate(self._images) if layer not in layers]
        for image in others:
            pdfium.raw.FPDFPageObj_SetIsActive(image, False)
        yield
        for image in others:
            pdfium.raw.FPDFPageObj_SetIsActive(image, True)

    def _placed(self, group: Any, to_page: Any, clips: list[_Outline]) -> Iterator[Placed]:
        """The pictures in a group, and in the groups within it."""
        for thing in self._page.get_objects(max_depth=1, form=group):
            is_image = isinstance(thing, pdfium.PdfImage)
            if not (is_image or thing.type == pdfium.raw.FPDF_PAGEOBJ_FORM):
                self._has_drawing = True
                continue
            matrix = thing.get_matrix().multiply(to_page)
            own_clips = [*clips, *_clips(thing, to_page.multiply(self._to_view))]
            if not is_image:
                yield from self._placed(thing, matrix, own_clips)
                continue
            frame = whole = _frame(matrix, self._to_view)
            for outline in own_clips:
                frame = frame.cropped(outline)
            if frame.sides[0] >= _LEAST_SIDE:
                # A hair less, since a page's size in pixels is rounded up.
                scale = (max(thing.get_px_size()) - 0.01) / whole.sides[1]
                checksum = zlib.crc32(thing.get_data())
                yield Placed(len(self._images), frame, scale, checksum)
                self._images.append(thing)


@contextlib.contextmanager
def open_pdf(path: Path) -> Iterator[Any]:
    try:
        with contextlib.closing(pdfium.PdfDocument(path)) as document:
            check_count(path, len(document), limits.MOST_CARDS, "pages")
            yield document
    except pdfium.PdfiumError as error:
        cause = "has a password" if "password" in str(error) else "is damaged, or is not a PDF"
        raise HalfsaidError(f"{path} {cause}.") from None


def pages_of(document: Any) -> Iterator[PdfPage]:
    """One at a time, so that a long file takes little memory."""
    for number in range(len(document)):
        with contextlib.closing(document[number]) as page:
            yield PdfPage(page)


def _view_matrix(page: Any) -> Any:
    """From a page's own space, which may be turned or cropped, to points from its top left."""
    left, bottom, right, top = page.get_bbox()
    width, height = page.get_size()
    centred = pdfium.PdfMatrix().translate(-(left + right) / 2, -(bottom + top) / 2)
    return centred.rotate(page.get_rotation()).scale(1, -1).translate(width / 2, height / 2)


def _frame(to_page: Any, to_view: Any) -> Frame:
    corners = [complex(*to_page.multiply(to_view).on_point(x, y)) for y in (1, 0) for x in (0, 1)]
    frame = Frame.around(corners, cmath.phase(corners[1] - corners[0]))
    is_mirrored = to_page.a * to_page.d < to_page.b * to_page.c
    is_turned = round(math.atan2(to_page.b, to_page.a) / QUARTER_TURN) != 0
    # A card is turned to fit its page, but a photo that is stored sideways is turned to stand up.
    is_stood_up = frame.width > frame.height and frame.levelled().width != frame.width
    return frame if is_turned and not (is_mirrored or is_stood_up) else frame.levelled()


def _clips(thing: Any, to_view: Any) -> Iterator[_Outline]:
    """The outlines that it shows through."""
    raw, x, y = pdfium.raw, ctypes.c_float(), ctypes.c_float()
    clip = raw.FPDFPageObj_GetClipPath(thing)
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        outline = []
        for segment in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, segment), x, y)
            outline.append(complex(*to_view.on_point(x.value, y.value)))
        if outline:
            yield outline
