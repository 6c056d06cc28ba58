import io
import itertools
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from halfsaid.cards import limits
from halfsaid.cards.pictures import (
    SAME_PICTURE,
    check_picture,
    open_picture,
    thumbprint,
    usual_shape,
    web_copy,
)
from halfsaid.errors import HalfsaidError

RED = (200, 30, 30)


def colour(path, at=(0, 0)):
    picture = open_picture(path)
    assert picture.mode == "RGB"
    return pytest.approx(picture.getpixel(at), abs=8)


def turned_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    exif[0x010F] = "Private camera"
    return exif


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.JPG", "RGB"),
        ("a.jpg", "CMYK"),
        ("a.png", "P"),
        ("a.webp", "RGB"),
        ("a.gif", "P"),
        ("a.bmp", "RGB"),
        ("a.tif", "CMYK"),
        ("a.tif", "LAB"),
        ("a.avif", "RGB"),
        ("a.png", "RGBA"),
    ],
)
def test_formats_and_modes_keep_their_colour(tmp_path, name, mode):
    red = Image.new("RGB", (16, 16), RED)
    (red.quantize() if mode == "P" else red.convert(mode)).save(tmp_path / name)
    assert colour(tmp_path / name) == RED


@pytest.mark.parametrize(
    ("name", "mode", "level"),
    [
        ("a.png", "L", 128),
        ("a.png", "I;16", 32896),
        ("a.tif", "I;16B", 32896),
        ("a.tif", "I", 32896),
        ("a.tif", "F", 0.5),
    ],
)
def test_deep_greys_are_rescaled_not_clipped(tmp_path, name, mode, level):
    Image.new(mode, (4, 4), level).save(tmp_path / name)
    assert colour(tmp_path / name) == (128, 128, 128)


@pytest.mark.parametrize(
    ("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})]
)
def test_transparency_is_laid_on_white(tmp_path, mode, options):
    Image.new(mode, (4, 4), 0).save(tmp_path / "a.png", **options)
    assert colour(tmp_path / "a.png") == (255, 255, 255)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tif", "a.avif"])
@pytest.mark.parametrize("longest", [None, 40])
def test_a_photo_is_turned_upright_once(tmp_path, name, longest):
    lying = Image.new("RGB", (400, 200), "white")
    lying.paste(RED, (0, 0, 200, 200))
    lying.save(tmp_path / name, exif=turned_exif())
    upright = open_picture(tmp_path / name, longest)
    assert upright.size == ((20, 40) if longest else (200, 400))
    assert upright.getpixel((15, 5)) == pytest.approx(RED, abs=10)


def test_damaged_exif_and_profiles_are_ignored(tmp_path):
    red = Image.new("RGB", (8, 8), RED)
    red.save(tmp_path / "a.png", exif=b"Exif\0\0nonsense", icc_profile=b"nonsense")
    assert colour(tmp_path / "a.png") == RED


def test_a_colour_profile_is_applied(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    Image.new("RGB", (8, 8), RED).save(tmp_path / "a.png", icc_profile=swapped)
    assert colour(tmp_path / "a.png") == RED[::-1]


def test_heic_needs_its_extra(tmp_path, monkeypatch):
    heif = pytest.importorskip("pillow_heif")
    heif.from_pillow(Image.new("RGB", (64, 64), RED)).save(tmp_path / "a.heic")
    assert colour(tmp_path / "a.heic") == RED
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(HalfsaidError, match="'heic' extra"):
        open_picture(tmp_path / "a.heic")


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [18_000, 30_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    Image.new("1", (1, 1)).save(path := tmp_path / "a.bmp")
    content = path.read_bytes()
    path.write_bytes(content[:18] + side.to_bytes(4, "little") * 2 + content[26:])
    with pytest.raises(HalfsaidError, match=f"{limits.MOST_PIXELS // 10**6} megapixels"):
        open_picture(path)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.gif", "a.bmp", "a.tif", "a.avif"])
def test_a_picture_cut_short_is_named(tmp_path, paint, name):
    path = paint(tmp_path / name, size=(200, 300))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(HalfsaidError, match=f"{name} is .*damaged"):
        open_picture(path, 32)
    with pytest.raises(HalfsaidError, match=f"{name} is .*damaged"):
        check_picture(path)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
@pytest.mark.parametrize("lost", [1, 2])
def test_a_jpeg_that_lacks_only_its_end_marker_is_read(tmp_path, paint, options, lost):
    Image.open(paint(tmp_path / "a.png", size=(200, 300))).save(
        path := tmp_path / "a.jpg", **options
    )
    whole = [open_picture(path, longest).tobytes() for longest in (None, 40)]
    path.write_bytes(path.read_bytes()[:-lost])
    check_picture(path)
    assert [open_picture(path, longest).tobytes() for longest in (None, 40)] == whole


@given(st.floats(0, 1), st.binary(min_size=1, max_size=3), st.booleans(), st.booleans())
def test_a_jpeg_passes_its_check_only_if_it_opens(
    tmp_path_factory, place, damage, marker, restarts
):
    picture = Image.radial_gradient("L").resize((64, 64)).convert("RGB")
    picture.save(content := io.BytesIO(), "JPEG", restart_marker_rows=int(restarts))
    content.seek(int(place * content.tell()))
    content.write(b"\xff" * marker + damage)
    (path := tmp_path_factory.getbasetemp() / "damaged.jpg").write_bytes(content.getvalue())
    verdicts = set()
    for attempt in (check_picture, open_picture):
        try:
            attempt(path)
            verdicts.add("sound")
        except HalfsaidError:
            verdicts.add("damaged")
    assert len(verdicts) == 1


def test_a_photo_of_200_megapixels_is_scaled_down(tmp_path):
    Image.new("L", (16320, 12240), 90).save(path := tmp_path / "phone.jpg")
    assert open_picture(path, 400).size == (400, 300)


@pytest.mark.parametrize(
    ("sizes", "shape"),
    [([(30, 20), (30, 20), (20, 30)], 1.5), ([(20, 20)], 1), ([(70, 100)], 2 / 3), ([(90, 9)], 2)],
)
def test_frames_suit_most_pictures(tmp_path, paint, sizes, shape):
    paths = [paint(tmp_path / f"{at}.png", size=size) for at, size in enumerate(sizes)]
    assert usual_shape(paths) == shape


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tif", "a.avif"])
def test_frames_follow_a_photo_that_is_turned(tmp_path, name):
    Image.new("RGB", (20, 30)).save(tmp_path / name, exif=turned_exif())
    assert usual_shape([tmp_path / name]) == pytest.approx(1.5)


@given(
    st.sampled_from(["JPEG", "PNG", "WEBP", "GIF", "TIFF"]),
    st.integers(0, 300),
    st.binary(max_size=3),
)
def test_any_damage_gives_a_picture_or_a_message(tmp_path_factory, kind, place, damage):
    Image.linear_gradient("L").resize((16, 16)).save(sound := io.BytesIO(), kind)
    sound.seek(place)
    sound.write(damage)
    path = tmp_path_factory.getbasetemp() / "damaged.png"
    path.write_bytes(sound.getvalue())
    try:
        assert open_picture(path, 8).mode == "RGB"
    except HalfsaidError as error:
        assert str(path) in str(error)


@pytest.mark.parametrize(("name", "size"), [("a.tif", (1800, 900)), ("a.webp", (900, 450))])
def test_the_web_copy_is_small_upright_and_anonymous(tmp_path, name, size):
    Image.new("RGB", size, RED).save(tmp_path / name, exif=turned_exif())
    content, media_type = web_copy(tmp_path / name)
    copy = Image.open(io.BytesIO(content))
    assert (copy.size, media_type) == ((450, 900), copy.get_format_mimetype())
    assert b"Private camera" not in content


def test_a_small_plain_webp_passes_through(tmp_path, paint):
    path = paint(tmp_path / "a.webp")
    assert web_copy(path) == (path.read_bytes(), "image/webp")


def assert_only_copies_match(paths, scratch):
    prints = np.stack([thumbprint(path) for path in paths])
    assert prints.dtype == np.float32
    assert np.linalg.norm(prints, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.triu(prints @ prints.T, 1).max() < SAME_PICTURE
    for path, original in zip(paths, prints, strict=True):
        open_picture(path, 120).save(scratch / "copy.jpg", quality=50)
        assert thumbprint(scratch / "copy.jpg") @ original >= SAME_PICTURE


def test_thumbprints_of_painted_and_flat_pictures(tmp_path, paint):
    paths = [paint(tmp_path / f"{seed}.png", seed, (200, 300)) for seed in range(8)]
    for flat in itertools.product((0, 128, 255), repeat=3):
        paths.append(tmp_path / f"{flat}.png")
        Image.new("RGB", (20, 30), flat).save(paths[-1])
    assert_only_copies_match(paths, tmp_path)


def test_thumbprints_of_real_cards(shared_data, tmp_path):
    assert_only_copies_match(sorted((shared_data / "dixit-base").glob("*.png")), tmp_path)
