from halfsaid.cards.inspection import inspect_deck, seats


def test_every_problem_is_collected(folder, paint):
    (folder / "bad.png").write_bytes(b"x")
    (folder / "drawing.svg").write_bytes(b"x")
    paint(folder / "a;b.png")
    with (folder / "cards.csv").open("a", encoding="utf-8") as file:
        file.write("fox,a fox,\nbad,a broken card,\n")
    report = inspect_deck(folder)
    assert report.deck.ids == ("007", "a;b", "cat", "dog")
    errors = ["needs 21 cards"]
    warnings = [
        "bad.png is damaged",
        "not read: drawing.svg",
        "row 4: no picture is called 'fox'",
        "drawing.svg",
        "no notes: 007, a;b",
        "with ';'",
    ]
    told = report.errors + report.notices + report.warnings
    for expected, found in zip(errors + warnings, told, strict=True):
        assert expected in found
    assert set(seats(report.deck).values()) == {0}


def test_seats(tmp_path, paint):
    for card in range(30):
        paint(tmp_path / f"{card}.png", card)
    report = inspect_deck(tmp_path)
    assert seats(report.deck) == {"dixit": 4, "odyssey": 5, "party": 6, "team": 6}
    assert not report.errors
    assert "no notes" in report.warnings[0]


def test_a_missing_deck_is_reported_not_raised(tmp_path):
    (error,) = inspect_deck(tmp_path / "absent").errors
    assert "no deck" in error


def test_notes_that_are_likely_to_be_misread_get_a_warning(folder):
    (folder / "cards.csv").write_text(
        'card,description,moods,clues\ncat,a cat,x,"a, b, c"', "utf-8"
    )
    misnamed, listed, *_ = inspect_deck(folder).warnings
    assert "cards.csv gives no themes" in misnamed
    assert "row 2: 'clues' is read as one clue" in listed


def test_a_lone_sheet_is_pointed_to_import(tmp_path, paint):
    paint(tmp_path / "sheet.png")
    (error,) = inspect_deck(tmp_path).errors
    assert f"deck import {tmp_path / 'sheet.png'} --out" in error


def test_no_name_drives_the_terminal(tmp_path, paint, command):
    folder = tmp_path / "deck\x1b[2J"
    for name in ("a\x1b[31m.png", "b\x9b/twin.png", "c.png", "d\x1b/e.png"):
        paint(folder / name)
    for name in ("f\x1b.txt", "g\x1b.svg", "h\x07.jpg", "d\x1b/cards.csv"):
        (folder / name).write_bytes(b"x")
    _, out, err = command("deck", "check", folder)
    assert "a\\x1b[31m.png" in out
    assert (out + err).replace("\n", "").isprintable()
