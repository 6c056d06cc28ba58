import re

import pytest
from playwright.sync_api import expect, sync_playwright

REDS = """() => Promise.all([...document.querySelectorAll('#table img')].map(async (image) => {
  await image.decode();
  const canvas = document.createElement('canvas').getContext('2d');
  canvas.drawImage(image, 0, 0);
  return canvas.getImageData(5, 5, 1, 1).data[0];
}))"""


@pytest.fixture(scope="module")
def phone(chromium):
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        size = {"width": 390, "height": 700}
        yield browser.new_context(viewport=size, is_mobile=True, has_touch=True, offline=True)


@pytest.fixture
def page(phone):
    """Fails the test on any error, or any request for another file."""
    page, errors = phone.new_page(), []
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda sent: sent.is_navigation_request() or errors.append(sent.url))
    yield page
    page.close()
    assert errors == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_raters_fill_in_ballots_and_their_files_are_counted(
    command, folder, counted, page, tmp_path
):
    """They go by what the page shows: the clue names the redness of its card."""
    strategies = ("--strategies", "telltale,<b>shouty</b>")
    command("ballot", "write", folder, "--raters", 2, "--clues", 4, *strategies)
    seen = set()
    for ballot in (folder / "ballots").iterdir():
        page.goto(ballot.as_uri())
        expect(page.get_by_text("cannot run the ballot")).to_be_hidden()
        button(page, "Start").tap()
        for number in range(1, 5):
            expect(page.get_by_text(f"Clue {number} of 4")).to_be_visible()
            onward = button(page, "Next" if number < 4 else "Finish")
            expect(onward).to_be_disabled()
            expect(page.locator("input:disabled")).to_have_count(1)
            seen.add(clue := page.locator("#clue").text_content())
            if red := re.fullmatch(r"red (\d+)", clue):
                gaps = [abs(each - int(red[1])) for each in page.evaluate(REDS)]
                page.get_by_alt_text(f"Picture {gaps.index(min(gaps)) + 1}").tap()
            else:
                page.locator("input:enabled + img").first.tap()
            onward.tap()
        with page.expect_download() as saved:
            page.get_by_role("link", name="Save my answers").tap()
        saved.value.save_as(tmp_path / "back" / saved.value.suggested_filename)
    assert any(clue.startswith('</script><img src=x onerror="alert(1)">') for clue in seen)
    assert command("ballot", "import", folder, tmp_path / "back")[0] == 0
    figures = counted()
    shares = {each["name"]: each["found_share"] for each in figures["strategies"]}
    assert shares["telltale"] == 1 and figures["votes"] == 8
    assert [each["seconds"] is not None for each in figures["raters"]] == [True, True]


def test_a_rater_may_go_back_reload_and_stop_early(command, copy_lab, page, write):
    command("ballot", "write", folder := copy_lab(players=8), "--raters", 1, "--clues", 3)
    page.goto(next((folder / "ballots").iterdir()).as_uri())
    button(page, "Start").tap()
    for picture in page.locator("#table img").all():
        expect(picture).to_be_in_viewport(ratio=1)
    own = page.locator("input:disabled").input_value()
    first, second, *_ = (key for key in "12345678" if key != own)
    page.keyboard.press(own)
    expect(button(page, "Next")).to_be_disabled()
    page.keyboard.press(first)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Clue 2 of 3")).to_be_visible()
    page.reload()
    button(page, "Back").tap()
    expect(page.locator("input:checked")).to_have_value(first)
    button(page, f"Look closer at picture {second}").tap()
    button(page, "Close").tap()
    expect(page.locator("input:checked")).to_have_value(first)
    page.keyboard.press(second)
    button(page, "Stop here").tap()
    text = page.get_by_label("send this text").input_value()
    assert [line.split(",")[2:4] for line in text.splitlines()[1:]] == [["1", second]]
    code, out, _ = command(
        "ballot", "import", folder, write(f"Here you are!\n\n{text}", "mail.txt")
    )
    assert code == 0 and "1 rater cast 1 vote. Chance is 14.3%" in out and "may cast two" in out


def test_after_the_vote_a_rater_may_be_asked_which_pictures_the_clue_is_good_for(
    command, folder, counted, page, write
):
    asked = ("--raters", 1, "--clues", 2, "--strategies", "telltale", "--ask-good")
    command("ballot", "write", folder, *asked)
    page.goto(next((folder / "ballots").iterdir()).as_uri())
    button(page, "Start").tap()
    red = int(page.locator("#clue").text_content().split()[1])
    gaps = [abs(each - red) for each in page.evaluate(REDS)]
    page.locator("input:enabled + img").first.tap()
    button(page, "Next").tap()
    page.reload()
    button(page, "Next").tap()
    expect(page.get_by_text("Tick any, or none")).to_be_visible()
    expect(page.locator("input:checked")).to_have_count(0)
    page.get_by_alt_text(f"Picture {gaps.index(min(gaps)) + 1}").tap()
    button(page, "Next").tap()
    page.locator("input:enabled + img").first.tap()
    button(page, "Next").tap()
    button(page, "Finish").tap()
    text = page.get_by_label("send this text").input_value()
    assert command("ballot", "import", folder, write(text))[0] == 0
    # Counting again reads the stored votes.
    assert command("ballot", "import", folder)[0] == 0
    assert counted()["strategies"][0]["good_share"] == 0.5
