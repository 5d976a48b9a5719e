import json
import re
from io import BytesIO

import docx
from playwright.sync_api import expect

from faultlens.data.answers import standing_answers
from faultlens.store.folder import home

REPORT = """😀 The pump tripped because the seal was worn. All control rods fully inserted.

CAUSE OF THE EVENT

The filter was three years old. The oil was dirty. Nobody had checked it."""
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def paste(page, text):
    page.get_by_label("A report's text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".sentence").first).to_be_attached()


def stored():
    return {answer.text: answer.causal for answer in standing_answers(str(home()), []).values()}


def press(page, key, then):
    page.keyboard.press(key)
    expect(page.locator(".question:visible")).to_contain_text(then)


def test_pasted_text_is_highlighted_and_exported_and_nothing_is_stored(visit):
    page = visit()
    paste(page, REPORT)

    expect(page.locator(".sentence mark.cause")).to_have_text(["the", "seal", "was worn"])
    expect(page.locator(".sentence b").first).to_have_text("pump")
    expect(page.locator(".record dd").last).to_contain_text("The pump tripped")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export for Label Studio").click()
    assert len(json.loads(download.value.path().read_text())) == 6
    assert home().names() == []


def test_markup_in_a_report_or_in_its_name_stays_text(visit):
    page = visit()
    text = f"CAUSE OF THE EVENT\n\nThe pump {MARKUP} was old."
    files = {f"{MARKUP}.txt": text.encode(), f"{MARKUP}.pdf": b"%PDF-1.7 and then nothing"}
    chosen = [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in files.items()]
    page.locator("#files").set_input_files(chosen)

    expect(page.locator(".sentence").last).to_contain_text(MARKUP)
    expect(page.locator("#notices")).to_contain_text(f"Not read: {MARKUP}.pdf")
    press(page, "2", MARKUP)
    press(page, "3", MARKUP)
    assert page.locator("main script, main img").count() == 0


def test_dropped_files_are_read_and_a_copy_counts_once(visit):
    page = visit()
    word, document = BytesIO(), docx.Document()
    document.add_paragraph("The fan stopped due to a loose wire.")
    document.save(word)
    table = b"Report No,Description\n7,The valve stuck.\n8,The valve stuck.\n"
    files = {"fan.docx": list(word.getvalue()), "events.csv": list(table)}
    transfer = page.evaluate_handle(
        """(files) => {
          const held = new DataTransfer();
          for (const name in files) held.items.add(new File([new Uint8Array(files[name])], name));
          return held;
        }""",
        files,
    )

    page.dispatch_event("h1", "drop", {"dataTransfer": transfer})

    expect(page.locator(".report summary")).to_have_text(
        [re.compile("^fan.docx"), re.compile("^7")]
    )
    expect(page.get_by_role("status")).to_contain_text("Left out 1 report")


def test_the_queue_is_worked_by_keyboard_and_only_answers_are_kept(visit):
    page = visit(key="s3cret")
    for key in ("wrong", "s3cret"):
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
    paste(page, REPORT)

    press(page, "2", "three years old")
    press(page, "n", "Saved as not causal")
    press(page, "u", "Taken back")
    assert stored() == {}
    press(page, "y", "Saved as causal")
    press(page, "s", "Skipped: The oil")
    press(page, "n", "Nothing is left to review, but for 1 sentence skipped")
    assert stored() == {"The filter was three years old.": True, "Nobody had checked it.": False}

    page.reload()
    page.get_by_label("A report's text").fill(REPORT)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".asked:visible")).to_have_text("The oil was dirty.")


def test_an_answer_that_cannot_be_saved_is_asked_again(visit):
    page = visit()
    paste(page, REPORT)
    press(page, "2", "three years old")
    home().write("reviews")

    page.keyboard.press("y")

    expect(page.get_by_role("alert")).to_contain_text("That was not saved")
    expect(page.locator(".asked:visible")).to_have_text("The filter was three years old.")


def test_the_audit_is_blind_and_counts_misses_but_not_hand_picked_ones(visit):
    page = visit()
    flagged = [f"Pump {n} tripped because of rust." for n in range(3)]
    paste(page, " ".join([*flagged, "Rust did it.", "All was well.", "The shift ended."]))
    page.locator(".sentence", has_text="Rust did it.").get_by_text("Causal").click()
    expect(page.locator("[aria-pressed=true]")).to_have_count(1)

    press(page, "3", "say why")
    expect(page.locator("#recall")).to_contain_text("Too little")
    expect(page.locator("#recall")).to_contain_text("Drawn: 0 of 6")
    for _ in range(5):
        assert page.locator("#audit-question :is(mark, b, .tag)").count() == 0
        text = page.locator(".asked:visible").inner_text()
        press(page, "y" if text in flagged else "n", f"causal: {text}")

    expect(page.locator("#recall h2")).to_have_text("Recall 75% exactly")
    expect(page.locator("#recall details")).to_contain_text("Rust did it.")
