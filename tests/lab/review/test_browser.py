import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from sc2.data import Result
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.review.batch import review_all
from lab.review.report import write_report

MARKUP = '</script><img src="x.png" onerror="console.error(1)">{{ 7*7 }}'
PICTURE = "document.getElementById('map').toDataURL()"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )


@contextmanager
def opened(browser, path):
    """The page, which must log nothing and ask for nothing but pages of its own folder."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert trouble == []
    assert set(requests) <= {each.as_uri() for each in path.parent.glob("*.html")}


@pytest.fixture
def recording(new_game):
    game = new_game("a #1", opponent=MARKUP, map=MARKUP)
    marines, tank = game.add("own", U.MARINE, 8), game.add("own", U.SIEGETANK)
    game.add("enemy", U.ROACH, at=(90, 90))
    game.observation.chat.add(player_id=2, message=MARKUP)
    for second in range(30):
        game.change(marines, x=30 + 2 * second, y=30 + 2 * second)
        game.change(tank, type=(U.SIEGETANKSIEGED if second % 10 < 7 else U.SIEGETANK).value)
        game.play(24)
    game.journal.note(game.loop, "stance", "main", "attack", MARKUP)
    game.kill(marines)
    game.play(224)
    game.finish(Result.Defeat)
    return game.path


def test_the_slider_moves_the_map_the_plots_and_the_decisions(browser, recording):
    with opened(browser, write_report(recording)) as page:
        page.wait_for_selector("body[data-ready]")
        page.locator("#slider").fill("224")
        early = page.evaluate(PICTURE)
        assert page.inner_text("#clock") == "0:10"
        assert "8\xa0Marine" in page.inner_text("#armies")
        assert page.inner_text("#latest") == ""
        page.locator("#slider").focus()
        page.keyboard.press("End")
        assert page.evaluate(PICTURE) != early
        assert "Marine" not in page.inner_text("#armies")
        assert "main: attack" in page.inner_text("#latest")
        assert page.locator(".plot", has_text="Losses").locator("b").first.inner_text() == "400"
        assert page.locator(".tank .flip").count() == 2
        page.click("#fights .time")
        assert page.is_visible("#whole")
        page.select_option("#speed", "32")
        page.click("#play")
        expect(page.locator("#clock")).to_have_text("0:42", timeout=60_000)


def test_names_and_chat_stay_text_and_the_index_links_to_the_moment(browser, recording, tmp_path):
    review_all([recording.parent], tmp_path / "pages")
    with opened(browser, tmp_path / "pages" / "index.html") as page:
        assert MARKUP in page.inner_text("#games")
        assert page.locator("img").count() == 0
        page.click("#recurring a")
        page.wait_for_selector("body[data-ready]")
        assert page.inner_text("#clock") == "0:32"
        for part in "h1", "header p", "#chat", "#armies", "#log":
            assert MARKUP in page.locator(part).first.inner_text()
        assert page.locator("img").count() == 0


def test_the_page_of_a_real_replay(browser, replays, tmp_path):
    with opened(browser, write_report(replays / "pro_5-0-8_tvt_01.SC2Replay", tmp_path)) as page:
        page.wait_for_selector("body[data-ready]")
        late = page.evaluate(PICTURE)
        page.locator("#slider").fill("0")
        assert page.evaluate(PICTURE) != late
        assert page.locator(".plot").count() == 6
