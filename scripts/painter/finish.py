"""The painterly finish that all cards share: wobble, brush strokes, bloom and grain."""

import math
import random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

CARD = (600, 900)
W, H = 1200, 1800  # work at 2x; SVG filter strengths are tuned for this size


def noise(rng: random.Random, cell_x: int, cell_y: int) -> Image.Image:
    size = (W // cell_x, H // cell_y)
    cells = Image.frombytes("L", size, rng.randbytes(size[0] * size[1]))
    return cells.resize((W, H), Image.Resampling.BICUBIC)


def wobble(img: Image.Image, rng: random.Random, step: int = 30) -> Image.Image:
    """Nudge a grid of points so that no line stays ruler-straight."""
    at = {
        (x, y): (x + rng.uniform(-2, 2) * (0 < x < W), y + rng.uniform(-2, 2) * (0 < y < H))
        for x in range(0, W + 1, step)
        for y in range(0, H + 1, step)
    }
    mesh = [
        (
            (x, y, x + step, y + step),
            at[x, y] + at[x, y + step] + at[x + step, y + step] + at[x + step, y],
        )
        for x in range(0, W, step)
        for y in range(0, H, step)
    ]
    return img.transform((W, H), Image.Transform.MESH, mesh, Image.Resampling.BILINEAR)


def brush(img: Image.Image, rng: random.Random) -> Image.Image:
    """Repaint with bristle strokes that follow the contours but spare the details."""
    tone = img.convert("L").filter(ImageFilter.GaussianBlur(14)).tobytes()
    rgb = img.tobytes()
    for count, length, bristles in ((2600, 46, 9), (9000, 17, 4)):
        layer = img.copy()
        draw = ImageDraw.Draw(layer, "RGBA")
        for _ in range(count):
            x, y = rng.randrange(8, W - 8), rng.randrange(8, H - 8)
            i = y * W + x
            gx, gy = tone[i + 8] - tone[i - 8], tone[i + 8 * W] - tone[i - 8 * W]
            angle = math.atan2(gx, -gy) if abs(gx) + abs(gy) > 3 else -0.45
            angle += rng.gauss(0, 0.2)
            dx, dy = math.cos(angle), math.sin(angle)
            shift = rng.gauss(0, 2 + tone[i] / 32)
            colour = [round(c + shift + rng.gauss(0, 3)) for c in rgb[3 * i : 3 * i + 3]]
            r, g, b = (min(255, max(0, c)) for c in colour)
            for k in range(-bristles, bristles, 2):
                cx, cy, n = x - dy * k * 1.3, y + dx * k * 1.3, length * rng.uniform(0.5, 1.2)
                line = (cx - dx * n, cy - dy * n, cx + dx * n, cy + dy * n)
                draw.line(line, (r, g, b, rng.randrange(90, 220)), 3)
        error = ImageChops.difference(layer, img).convert("L")
        img = Image.composite(layer, img, error.point(lambda v: min(255, max(0, 400 - v * 18))))
    return img


def finish(img: Image.Image, rng: random.Random) -> Image.Image:
    img = brush(wobble(img, rng), rng)
    # Pigment pools on the dark side of every edge.
    pooled = ImageChops.subtract(img.filter(ImageFilter.GaussianBlur(4)), img, scale=3.5)
    img = ImageChops.subtract(img, pooled)
    # Highlights bloom.
    lights = img.point(lambda v: max(0, v - 185) * 3).filter(ImageFilter.GaussianBlur(30))
    img = Image.blend(img, ImageChops.screen(img, lights), 0.22)
    # Uneven wash, then paper tooth.
    for cell_x, cell_y, amount in ((90, 70, 0.07), (3, 3, 0.11), (2, 8, 0.05)):
        paper = noise(rng, cell_x, cell_y).convert("RGB")
        img = Image.blend(img, ImageChops.overlay(img, paper), amount)
    img = img.resize(CARD, Image.Resampling.LANCZOS)
    return img.filter(ImageFilter.UnsharpMask(1, 35, 2))
