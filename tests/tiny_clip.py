"""A real open_clip model, small enough to train in a test, and the made-up deck that it knows."""

import itertools
import json

from PIL import Image, ImageDraw

from halfsaid.cards.bank import load_bank

COLOURS = ("red", "green", "blue", "yellow", "purple", "orange", "pink", "brown")
# The top and bottom marks lie outside a portrait card's central square.
PLACES = {"top": (0, 20), "bottom": (130, 150), "middle": (65, 85)}
NAMES = [f"{colour} {place}" for colour, place in itertools.product(COLOURS, PLACES)]
# Ids that say nothing of the picture.
CARD_OF = {name: f"c{number * 7 % len(NAMES):02}" for number, name in enumerate(NAMES)}

CONFIG = {
    "embed_dim": 32,
    "vision_cfg": {"image_size": 32, "patch_size": 8, "width": 32, "head_width": 16, "layers": 1},
    "text_cfg": {"context_length": 77, "vocab_size": 49408, "width": 32, "heads": 2, "layers": 1},
}


def draw(name):
    colour, place = name.split()
    picture = Image.new("RGB", (100, 150), "white")
    ImageDraw.Draw(picture).rectangle((0, PLACES[place][0], 100, PLACES[place][1]), fill=colour)
    return picture


def write_deck(folder):
    folder.mkdir()
    for name, card in CARD_OF.items():
        draw(name).save(folder / f"{card}.png")
    return folder


def save(model, config, folder):
    from safetensors.torch import save_file

    folder.mkdir(exist_ok=True)
    save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    # As published models have it: the loader must not crop even so.
    settings = {"model_cfg": config, "preprocess_cfg": {"resize_mode": "shortest"}}
    (folder / "open_clip_config.json").write_text(json.dumps(settings), "utf-8")
    return folder


def train(folder):
    import open_clip
    import torch

    torch.manual_seed(0)
    model = open_clip.CLIP(**CONFIG)
    transform = open_clip.image_transform(32, is_train=False, resize_mode="longest")
    pictures = torch.stack([transform(draw(name)) for name in NAMES])
    tokens = open_clip.tokenize(NAMES)
    # A real model has read more than its captions, and other words favour none of these cards.
    others = open_clip.tokenize([clue.text for clue in load_bank()])
    # Pulling cosines to 1 and 0 leaves margins far wider than any processor's rounding.
    wanted = torch.eye(len(NAMES), 2 * len(NAMES))
    right = torch.arange(len(NAMES))
    optimiser = torch.optim.AdamW(model.parameters(), lr=2e-3)
    for _ in range(300):
        texts = torch.cat([tokens, others[torch.randint(len(others), (len(NAMES),))]])
        seen, read, scale = model(pictures, texts)
        cosines = seen @ read.T
        logits = scale * cosines[:, : len(NAMES)]
        loss = sum(torch.nn.functional.cross_entropy(each, right) for each in (logits, logits.T))
        loss = loss + (cosines - wanted).square().sum() / len(NAMES)
        optimiser.zero_grad()
        loss.backward()
        # Unclipped, the training is so chaotic that the number of threads decides how it ends.
        torch.nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimiser.step()
    return save(model, CONFIG, folder)
