"""Opens a user's picture, in any common format, as an upright RGB image.

It also checks that a picture can be read, makes copies for the browser, and makes thumbprints:
small vectors by which two copies of one picture are recognised.
"""

import contextlib
import io
import re
import statistics
import threading
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from halfsaid.cards import limits
from halfsaid.errors import HalfsaidError, system_cause
from halfsaid.languages.message import Message

# Two thumbprints with this cosine or more are of one picture. It was chosen on the Dixit base
# cards, where copies scored above 0.99, and different cards below 0.5.
SAME_PICTURE = 0.9
# A shape is a width divided by a height.
CARD_SHAPE = 2 / 3

# A shape this near to a card's is taken for it.
_NEARLY = 0.07
_NARROWEST_SHAPE = 0.5
_WIDEST_SHAPE = 2
# How much the overall colour counts in a thumbprint, compared with the edges.
_COLOUR_WEIGHT = 0.06
_SHAPES_SAMPLED = 40
# Larger pictures are decoded one at a time, or the threads together could run out of memory.
_HUGE_PIXELS = 60_000_000
_ONE_HUGE_AT_A_TIME = threading.Lock()
# The browser gets no side longer than this, in pixels.
_WEB_SIDE = 900
# A WebP file of at most this many bytes may be sent to the browser as it is.
_SMALL_WEBP = 300_000
# A thumbprint is made from the picture shrunk to a square with this side.
_GRID = 12
_WHITE = (255, 255, 255)
# The formats are named, so that no file's content can reach Pillow's rarer decoders, such as
# Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
# Matches any JPEG marker, except those that only restart the decoder.
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_JPEG_END = b"\xff\xd9"
# A HEIC file has one of these after its first four bytes.
_HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif", b"ftypmsf")

# Our own limit stands in for Pillow's, and a photo with damaged EXIF is still a card.
Image.MAX_IMAGE_PIXELS = limits.MOST_PIXELS
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin")


def open_picture(path: Path, longest: int | None = None) -> Image.Image:
    """Returns the picture upright, in sRGB on white, with no metadata or side over `longest`."""
    with _decoded(path, longest) as source:
        picture = _eight_bit(source)
        if longest:
            picture.thumbnail((longest, longest), Image.Resampling.LANCZOS)
        # Pillow has turned a TIFF already.
        if source.format != "TIFF":
            with contextlib.suppress(Exception):  # Damaged EXIF fails in many ways.
                ImageOps.exif_transpose(picture, in_place=True)
        picture = _srgb(picture, source.info.get("icc_profile"))
        picture.info.clear()
        return picture


def check_picture(path: Path) -> None:
    """Raises the error that `open_picture` would, while decoding as little as possible."""
    with _opened(path) as source:
        if isinstance(source, JpegImageFile) and source.fp:
            # Damage between a JPEG's header and its end marker never stops it from being decoded.
            # So if the next marker is the end, it is enough to try the header alone.
            start, content = source.fp.tell(), path.read_bytes()
            if (marker := _JPEG_MARKER.search(content, start)) and marker[0] == _JPEG_END:
                _load(_jpeg(content[:start] + _JPEG_END), 1, "L")
                return
    with _decoded(path, 1, "L"):
        pass


def usual_shape(paths: Sequence[Path]) -> float:
    """The median width over height of a sample of the pictures, for frames that suit most."""
    shapes = []
    for path in paths[:: len(paths) // _SHAPES_SAMPLED + 1]:
        with contextlib.suppress(HalfsaidError), _opened(path) as source:
            # Pillow gives a TIFF's size upright, and decodes a PNG to look for more EXIF.
            is_read = source.format != "TIFF" and "exif" in source.info
            with contextlib.suppress(Exception):
                # EXIF orientations 5 to 8 swap the width and the height.
                is_turned = is_read and source.getexif().get(ExifTags.Base.Orientation, 1) > 4
                shapes.append((source.width / source.height) ** (-1 if is_turned else 1))
    shape = statistics.median_low(shapes or [CARD_SHAPE])
    if abs(shape - CARD_SHAPE) < _NEARLY:
        return CARD_SHAPE
    return min(max(shape, _NARROWEST_SHAPE), _WIDEST_SHAPE)


def web_copy(path: Path) -> tuple[bytes, str]:
    """Bytes that any browser can show, and their media type."""
    with _opened(path) as source:
        is_small = max(source.size) <= _WEB_SIDE and path.stat().st_size <= _SMALL_WEBP
        if source.format == "WEBP" and is_small and _is_plain_webp(content := path.read_bytes()):
            return content, "image/webp"
    copy = io.BytesIO()
    open_picture(path, _WEB_SIDE).save(copy, "JPEG", quality=88, subsampling=0)
    return copy.getvalue(), "image/jpeg"


def thumbprint(path: Path) -> NDArray[np.float32]:
    """A unit vector of a picture's look. Copies have a cosine of `SAME_PICTURE` or more."""
    small = open_picture(path, 16 * _GRID).resize((_GRID, _GRID), Image.Resampling.BILINEAR)
    grid = np.asarray(small, dtype=np.float32) / 255
    # Edges rather than colours, or all cards with a sky above a field would match.
    edges = [np.diff(grid, axis=axis).ravel() for axis in (0, 1)]
    # The mean colour is added as sines and cosines at three frequencies, so that the vector's
    # direction depends on it. It is too faint to count unless the picture is flat.
    angles = np.outer(grid.mean(axis=(0, 1)), np.pi * np.array((1, 3, 8))).ravel()
    look = np.concatenate(
        [*edges, _COLOUR_WEIGHT * np.cos(angles), _COLOUR_WEIGHT * np.sin(angles)]
    )
    return np.asarray(look / np.linalg.norm(look), dtype=np.float32)


@contextlib.contextmanager
def _decoded(path: Path, longest: int | None, mode: str | None = None) -> Iterator[Image.Image]:
    with _opened(path) as source, contextlib.ExitStack() as turn:
        if source.width * source.height > _HUGE_PIXELS:
            turn.enter_context(_ONE_HUGE_AT_A_TIME)
        try:
            source = _load(source, longest, mode)
        except OSError:
            if not (isinstance(source, JpegImageFile) and (whole := _ended(path.read_bytes()))):
                raise
            source = _load(_jpeg(whole), longest, mode)
        yield source


def _load(source: Image.Image, longest: int | None, mode: str | None) -> Image.Image:
    if longest:
        # A JPEG can be decoded straight to a half, a quarter or an eighth.
        scale = min(1, longest / max(source.size))
        source.draft(mode, (round(source.width * scale) or 1, round(source.height * scale) or 1))
    source.load()
    return source


def _jpeg(content: bytes) -> Image.Image:
    return Image.open(io.BytesIO(content), formats=["JPEG"])


def _ended(content: bytes) -> bytes | None:
    """Returns the JPEG with its end marker added, or None if it lacks more than that marker.

    If the pixels are all there, noise put before the marker does not change the decoded picture.
    """
    content = content.removesuffix(b"\xff")
    whole, noisy = (content + noise + _JPEG_END for noise in (b"", bytes(range(1, 255))))
    first, second = (_load(_jpeg(each), 1, None).tobytes() for each in (whole, noisy))
    return whole if first == second else None


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    """Opens a picture without decoding it, and turns any failure into a message for the user."""
    too_large = Message("picture.too_large", path=path, count=limits.MOST_PIXELS // 10**6)
    try:
        with path.open("rb") as file:
            if not (start := file.read(12)):
                raise HalfsaidError(Message("picture.empty", path=path))
            source = Image.open(file, formats=_formats(path, start))
            if source.width * source.height > limits.MOST_PIXELS:
                raise HalfsaidError(too_large)
            yield source
    except HalfsaidError:
        raise
    except Image.DecompressionBombError:
        raise HalfsaidError(too_large) from None
    except UnidentifiedImageError:
        raise HalfsaidError(Message("picture.unknown", path=path)) from None
    except MemoryError:
        raise HalfsaidError(Message("picture.no_memory", path=path)) from None
    except Exception as error:  # Each decoder has its own ways to fail.
        if isinstance(error, OSError) and error.strerror:
            raise HalfsaidError(
                Message("file.cannot_read", path=path, cause=system_cause(error))
            ) from None
        raise HalfsaidError(
            Message("picture.damaged", path=path, detail=str(error).strip())
        ) from None


def _formats(path: Path, start: bytes) -> tuple[str, ...]:
    if not start[4:].startswith(_HEIC_BRANDS):
        return _FORMATS
    try:
        import pillow_heif
    except ImportError:
        if path.suffix.lower() == ".avif":
            return _FORMATS
        raise HalfsaidError(Message("picture.heic", path=path)) from None
    pillow_heif.register_heif_opener()
    return (*_FORMATS, "HEIF")


def _is_plain_webp(content: bytes) -> bool:
    """Whether the file is one chunk of pixels and nothing more: no metadata, no animation."""
    # A 12-byte header is followed by the chunk's type, its size, and its data padded to even
    # length.
    size = int.from_bytes(content[16:20], "little")
    return content[12:16] in (b"VP8 ", b"VP8L") and len(content) == 20 + size + size % 2


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Converts the picture to a mode with 8 bits a channel, which can be resized smoothly."""
    if picture.mode == "F" or picture.mode.startswith("I"):
        levels = np.nan_to_num(np.array(picture, dtype=np.float32), copy=False, posinf=0, neginf=0)
        top = float(levels.max())
        # Only 16-bit files say where white is. For others, take the first scale that is large
        # enough.
        whites = (65535,) if picture.mode.startswith("I;16") else (1, 255, 65535, top)
        levels *= 255 / next(white for white in whites if top <= white)
        grey = Image.fromarray(levels.clip(0, 255, out=levels).round(out=levels).astype(np.uint8))
        grey.info = {key: value for key, value in picture.info.items() if key != "transparency"}
        return grey
    if picture.has_transparency_data:
        mode = "RGBA"
    else:
        mode = {"1": "L", "L": "L", "CMYK": "CMYK"}.get(picture.mode, "RGB")
    return picture if picture.mode == mode else picture.convert(mode)


def _srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    if picture.mode == "RGBA":
        paper = Image.new("RGB", picture.size, _WHITE)
        paper.paste(picture, mask=picture)
        picture = paper
    if profile and picture.mode != "L":
        # A profile that is damaged, or is for another mode, is ignored as browsers ignore it.
        with contextlib.suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            if shown := ImageCms.profileToProfile(
                picture, io.BytesIO(profile), srgb, outputMode="RGB"
            ):
                return shown
    return picture.convert("RGB")
