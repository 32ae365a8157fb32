"""The report's overview, of one run or several and of imported plays, in a browser."""

from itertools import combinations
from math import dist

import numpy as np
from par_runs import save_par, save_run
from pars import keys
from playwright.sync_api import expect
from report_browser import colours_after, reported, screen
from report_runs import save_imported

from planner import export, import_recordings, report

pytest_plugins = ["report_browser"]


def test_the_overview_keeps_kinds_of_result_apart(visit, mixed_report):
    first_contact, replayed = visit(mixed_report).locator(".group").all()
    expect(first_contact.locator(".badge")).to_have_text(["api access", "first-contact"])
    expect(replayed.locator(".badge")).to_have_text(["frames access", "replayed"])
    expect(replayed.locator(".tile b")).to_have_text(["80.00", "7 / 8", "57", "0"])
    expect(replayed.locator(".bars span")).to_have_text(["2", "2", "3", "3", "8", "12", "27", "31"])
    expect(replayed.locator(".bars i.ours")).to_have_count(7)
    expect(replayed).not_to_contain_text("human")
    expect(replayed.locator(".score")).to_have_text(["100.00score", "60.00score"])
    expect(first_contact).not_to_contain_text("step")
    badges = (group.locator(".badge").last for group in (first_contact, replayed))
    assert len({badge.evaluate("e => getComputedStyle(e).color") for badge in badges}) == 2


def test_the_overview_sorts_both_ways(visit, mixed_report):
    group = visit(mixed_report).locator(".group").last
    expect(group.locator(".card .left")).to_have_text(["1 level left"])
    for by, first in [("Levels left", "Maze"), ("Levels left", "Lamp"), ("Score", "Lamp")]:
        group.get_by_role("button", name=by).click()
        expect(group.locator(".card h3").first).to_have_text(first)


def test_no_dot_covers_another_and_a_shared_one_lists_its_levels(visit, mixed_report):
    group = visit(mixed_report).locator(".group").last
    dots = group.locator(".scatter circle").evaluate_all(
        "dots => dots.map(dot => [dot.cx, dot.cy, dot.r].map(length => length.baseVal.value))"
    )
    assert all(dist(a[:2], b[:2]) >= a[2] + b[2] for a, b in combinations(dots, 2))
    shared = map(int, group.locator(".shared text").all_text_contents())
    assert group.locator(".scatter a").count() + sum(shared) == 7
    group.locator(".shared circle").first.click()
    expect(group.locator(".chosen a")).to_have_text(["Lamp, level 1", "Lamp, level 2"])


def test_a_shared_dot_is_orange_only_for_its_share_of_longer_levels(visit, tmp_path, write_game):
    routes = [keys("L" * (40 - steps) + "R" * steps) for steps in (2, 3, 4)]
    save_run(tmp_path / "run", write_game(baseline_actions=[39, 40, 41]), routes)
    dot = visit(*report(tmp_path / "run", tmp_path / "report.html").files).locator(".shared")
    expect(dot).to_have_class("shared ours")
    expect(dot.locator("text")).to_have_text("3")
    expect(dot.locator(".slice")).to_have_count(1)


def test_any_game_is_two_presses_of_tab_away(visit, mixed_report):
    page = visit(mixed_report)
    for key in ("Tab", "Tab", "m"):
        page.keyboard.press(key)
    expect(page.locator(".title h1")).to_contain_text("Maze")


def test_several_runs_share_a_plot_and_plays_stay_apart(visit, two_runs):
    page = visit(two_runs)
    lines = ["old · frames · replayed: 2 levels", "people · imported: 2 levels in 2 plays"]
    expect(page.locator(".progress li")).to_have_text(lines)
    expect(page.locator(".stairs")).to_have_class(["stairs series-0 estimated", "stairs series-1"])
    expect(page.locator(".help")).to_have_text(["Outside help: a hint for level 2"])
    people = page.locator(".group").last
    expect(people.locator(".badge")).to_have_text(["imported"])
    expect(people.locator(".tile b")).to_have_text(["10.00", "1 / 4", "8", "21"])
    expect(people.locator(".card h3")).to_have_text(["Maze", "Maze, play 2"])
    expect(people.locator(".bars i.longer")).to_have_count(1)
    expect(people.locator(".longest b")).to_have_text(["▲ 1.62", "1.00"])  # 13 / 8 is 1.625.


def test_the_overview_sums_waste_and_pairs_a_ratio_with_its_own_actions(visit, mixed_report):
    first_contact, replayed = visit(mixed_report).locator(".group").all()
    expect(first_contact.locator(".losses")).to_contain_text("2 of 6 actions lost (33%).")
    expect(first_contact.locator(".scored")).to_have_text("5 actions to clear · ratio ▲ 1.67")
    expect(first_contact.locator(".spent")).to_have_text("6 actions in all · 2 lost")
    expect(replayed.locator(".scored").last).to_have_text("47 actions to clear · ratio 1.00")
    expect(replayed).not_to_contain_text("Lost")


def test_the_headline_ratio_names_its_actions_when_some_have_no_baseline(
    visit, tmp_path, write_game
):
    save_par(tmp_path / "run", "lamp-v1")
    save_run(tmp_path / "run", write_game(baseline_actions=[]), [keys("RR")])
    tile = visit(reported(tmp_path / "run")).locator(".tile").nth(2)
    expect(tile.locator("b")).to_have_text("12")
    expect(tile).to_contain_text("the 10 with a baseline are 1.00")


def test_imported_recordings_show_their_waste_and_their_own_frames(visit, tmp_path):
    save_imported(tmp_path / "plays")
    export(tmp_path / "plays", "recording", tmp_path / "recordings")
    import_recordings(tmp_path / "recordings", out=tmp_path / "run")
    page = visit(reported(tmp_path / "run"))
    kinds = ["no effect: 1", "loop: 2", "failed attempt: 2", "detour: 0"]
    expect(page.locator(".losses li")).to_have_text(kinds)
    page.get_by_role("button", name="Lost").click()
    spent = ["13 actions in all · 5 lost", "8 actions in all · 0 lost"]
    expect(page.locator(".spent")).to_have_text(spent)
    page.locator(".card h3").first.click()
    expect(page.locator(".position")).to_have_text("0 / 13")
    page.locator(".scrub").fill("2")
    assert np.array_equal(screen(page), colours_after("maze", keys("UD")))


def test_one_game_in_several_runs_has_a_page_for_each_that_links_to_the_others(visit, two_runs):
    page = visit(two_runs, "#maze-v1")
    expect(page.locator(".lead")).to_contain_text("2 / 4 levels · maze-v1 · run old")
    page.get_by_role("link", name="people · imported · play 1").click()
    expect(page.locator(".lead")).to_contain_text("1 / 4 levels · maze-v1 · run people")
    expect(page.locator(".position")).to_have_text("0 / 8")
    page.keyboard.press("End")
    expect(page).to_have_url(f"{two_runs.as_uri()}#maze-v1~1/1/8")
    page.reload()
    expect(page.locator(".lead")).to_contain_text("run people")
    expect(page.locator(".position")).to_have_text("8 / 8")


def test_titles_stay_text_and_a_missing_game_keeps_its_figures(visit, tmp_path, write_game):
    title = "</script><!--<b id=bold>$data & é\u2028"
    save_run(tmp_path / "run", write_game(title=title, tags=["<i id=bold>"]), [keys("RR")])
    page = visit(*report(tmp_path / "run", tmp_path / "report.html").files)
    assert page.locator(".card h3").text_content() == title
    page.locator(".card h3").click()
    expect(page.locator(".lead")).to_contain_text("1 / 3 levels · walk-v1 · <i id=bold>")
    expect(page.locator(".warning")).to_contain_text("no game 'walk-v1'")
    expect(page.locator("#bold, .player")).to_have_count(0)
