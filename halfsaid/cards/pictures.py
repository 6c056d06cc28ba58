"""Any picture of the user's, upright and in RGB."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from halfsaid.cards import limits
from halfsaid.errors import HalfsaidError

# Chosen on the Dixit base cards: copies scored above 0.99, and different cards below 0.5.
SAME_PICTURE = 0.9

_WEB_SIDE = 900
_SMALL_WEBP = 300_000
_GRID = 12
_WHITE = (255, 255, 255)
# Named, so that a file cannot reach Pillow's rarer decoders, such as Ghostscript, by its content.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif", b"ftypmsf")

# Our own limit stands in for Pillow's warning, and a photo with damaged EXIF is still a card.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin")


def open_picture(path: Path, longest: int | None = None) -> Image.Image:
    """Upright sRGB on white, with no metadata, and no side over `longest`."""
    with _opened(path) as source:
        if longest:
            # A JPEG can be decoded straight to a half, a quarter or an eighth.
            scale = min(1, 2 * longest / max(source.size))
            source.draft(None, (int(source.width * scale) or 1, int(source.height * scale) or 1))
        source.load()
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
    # The overall colour, as angles, is too faint to count unless the picture is flat.
    angles = np.outer(grid.mean(axis=(0, 1)), np.pi * np.array((1, 3, 8))).ravel()
    look = np.concatenate([*edges, 0.06 * np.cos(angles), 0.06 * np.sin(angles)])
    return np.asarray(look / np.linalg.norm(look), dtype=np.float32)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    too_large = f"{path} has more than the limit of {limits.MOST_PIXELS // 10**6} megapixels."
    try:
        with path.open("rb") as file:
            formats = _formats(path, file.read(12))
            source = Image.open(file, formats=formats)
            if source.width * source.height > limits.MOST_PIXELS:
                raise HalfsaidError(too_large)
            yield source
    except HalfsaidError:
        raise
    except Image.DecompressionBombError:
        raise HalfsaidError(too_large) from None
    except UnidentifiedImageError:
        raise HalfsaidError(f"{path} is damaged, or is not a picture.") from None
    except MemoryError:
        raise HalfsaidError(f"There is not enough memory to open {path}.") from None
    except Exception as error:  # Each decoder has its own ways to fail.
        if isinstance(error, OSError) and error.strerror:
            raise HalfsaidError(f"Cannot read {path}: {error.strerror}.") from None
        raise HalfsaidError(f"{path} is a damaged picture ({str(error).strip()}).") from None


def _formats(path: Path, start: bytes) -> tuple[str, ...]:
    if not start[4:].startswith(_HEIC_BRANDS):
        return _FORMATS
    try:
        import pillow_heif
    except ImportError:
        if path.suffix.lower() == ".avif":
            return _FORMATS
        mend = "Install Halfsaid's 'heic' extra (pip install pillow-heif), or save it as JPEG"
        raise HalfsaidError(f"{path} is a HEIC picture. {mend}.") from None
    pillow_heif.register_heif_opener()
    return (*_FORMATS, "HEIF")


def _is_plain_webp(content: bytes) -> bool:
    """One chunk of pixels and nothing after it: no metadata, no animation."""
    size = int.from_bytes(content[16:20], "little")
    return content[12:16] in (b"VP8 ", b"VP8L") and len(content) == 20 + size + size % 2


def _eight_bit(picture: Image.Image) -> Image.Image:
    """In a mode that can be resized smoothly."""
    if picture.mode == "F" or picture.mode.startswith("I"):
        levels = np.nan_to_num(np.array(picture, dtype=np.float32), copy=False, posinf=0, neginf=0)
        top = float(levels.max())
        # Only 16-bit files say where white is.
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
