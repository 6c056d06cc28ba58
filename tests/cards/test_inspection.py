from halfsaid.cards.inspection import inspect_deck


def test_every_problem_is_collected(folder, paint):
    (folder / "bad.png").write_bytes(b"x")
    (folder / "drawing.svg").write_bytes(b"x")
    paint(folder / "cat.gif")
    paint(folder / "a;b.png")
    with (folder / "cards.csv").open("a", encoding="utf-8") as file:
        file.write("fox,a fox,\nbad,a broken card,\n")
    report = inspect_deck(folder)
    assert report.deck.ids == ("007", "a;b", "cat", "dog")
    errors = ["both be card 'cat'", "bad.png is damaged", "needs 21 cards"]
    warnings = [
        "row 4: no picture is called 'fox'",
        "drawing.svg",
        "no notes: 007, a;b",
        "with ';'",
    ]
    for expected, found in zip(errors + warnings, report.errors + report.warnings, strict=True):
        assert expected in found
    assert set(report.seats.values()) == {0}


def test_seats(tmp_path, paint):
    for card in range(30):
        paint(tmp_path / f"{card}.png", card)
    report = inspect_deck(tmp_path)
    assert report.seats == {"dixit": 4, "odyssey": 5, "party": 6, "team": 6}
    assert not report.errors
    assert "no notes" in report.warnings[0]


def test_a_missing_deck_is_reported_not_raised(tmp_path):
    (error,) = inspect_deck(tmp_path / "absent").errors
    assert "no deck" in error


def test_notes_that_are_likely_to_be_misread_get_a_warning(folder):
    (folder / "cards.csv").write_text('card,description,tags,clues\ncat,a cat,x,"a, b, c"', "utf-8")
    misnamed, listed, *_ = inspect_deck(folder).warnings
    assert "cards.csv gives no themes" in misnamed
    assert "row 2: 'clues' is read as one clue" in listed
