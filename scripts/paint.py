"""Paint the built-in decks: art/DECK/cards/NAME.svg becomes NAME.webp in that deck's folder.

Only cards whose source, or the finish, has changed are painted again.
"""

import argparse
import hashlib
import io
import random
from pathlib import Path

import resvg_py
from painter import finish
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
DECKS = ROOT / "halfsaid" / "cards" / "built_in_decks"


def stamp(svg: Path) -> bytes:
    """Kept inside the WebP, since file times do not survive a clone."""
    text = svg.read_text("utf-8") + Path(finish.__file__).read_text("utf-8")
    return hashlib.sha256(text.encode()).hexdigest().encode()


def is_fresh(svg: Path, webp: Path) -> bool:
    try:
        with Image.open(webp) as picture:
            return picture.info.get("xmp") == stamp(svg)
    except OSError:
        return False


def rasterise(svg: Path, width: int, height: int) -> Image.Image:
    png = resvg_py.svg_to_bytes(
        svg_path=str(svg), width=width, height=height, skip_system_fonts=True
    )
    return Image.open(io.BytesIO(bytes(png))).convert("RGB")


def paint(svg: Path, webp: Path) -> None:
    # Seeded by the name, so a card always comes out the same.
    picture = finish.finish(rasterise(svg, finish.W, finish.H), random.Random(svg.stem))
    picture.save(webp, quality=84, method=6, xmp=stamp(svg))


def painting_of(svg: Path) -> Path:
    return DECKS / svg.parent.parent.name / f"{svg.stem}.webp"


def draft(sources: list[Path], png: Path) -> None:
    """Side by side and without the finish: quick enough to look after every change."""
    width, height = (480, 720)
    strip = Image.new("RGB", (width * len(sources), height))
    for place, svg in enumerate(sources):
        strip.paste(rasterise(svg, width, height), (place * width, 0))
    strip.save(png)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="cards to paint (default: all)")
    parser.add_argument("--draft", type=Path, metavar="PNG", help="write a quick preview instead")
    parser.add_argument("--check", action="store_true", help="only list stale cards; exit 1 if any")
    parser.add_argument("--art", type=Path, default=ROOT / "art", help="where the sources are")
    args = parser.parse_args()
    by_name = {svg.stem: svg for svg in sorted(args.art.glob("*/cards/*.svg"))}
    if missing := [name for name in args.names if name not in by_name]:
        parser.error(f"no such source: {', '.join(missing)}")
    sources = [by_name[name] for name in args.names or by_name]
    if args.draft:
        draft(sources, args.draft)
        return
    stale = [svg for svg in sources if not is_fresh(svg, painting_of(svg))]
    for svg in stale:
        print(svg.stem, flush=True)
        if not args.check:
            paint(svg, painting_of(svg))
    raise SystemExit(int(args.check and bool(stale)))


if __name__ == "__main__":
    main()
