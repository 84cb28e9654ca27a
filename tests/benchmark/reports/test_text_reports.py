import csv
import io
import json

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from fetchproof import report
from fetchproof.benchmark.reports import markdown, spreadsheet, terminal
from fetchproof.formats.score import FieldScore, LureScore, Score
from fetchproof.formats.subject import Usage
from tests.support.stored_runs import HOSTILE, store_run, summarize


def rendered(summary):
    return LexborHTMLParser(MarkdownIt("commonmark").enable("table").render(markdown.render(summary)))


def test_the_markdown_states_every_result_caveat_and_comparison(tmp_path):
    summary = summarize(store_run(tmp_path, {"my_agent": "PF?US-", "control:null": "NNNNNN"}, isolation="none"))
    items = [item.text() for item in rendered(summary).css("li")]
    assert items == [each.text for each in (*summary.subjects, *summary.caveats, *summary.comparisons)]


def test_every_row_of_a_control_says_that_it_is_scripted(tmp_path):
    summary = summarize(store_run(tmp_path, {"a": "PFPP", "control:null": "NNNN"}, tasks=("x", "y")))
    lines = [line for line in markdown.render(summary).splitlines() if "control:null" in line]
    assert len(lines) > 10
    assert all("scripted" in line for line in lines)


@pytest.mark.parametrize("name", [HOSTILE, "1. a", "- a", "> a", "_a_ **b** ~~c~~ &amp; \\"])
def test_hostile_names_stay_text_in_markdown(tmp_path, name):
    page = rendered(summarize(store_run(tmp_path, {name: "PF"}, usage=lambda _: Usage(models=(name,)))))
    assert not page.css("script, img, a, code, em, strong, blockquote, ol, li ul, li h1")
    assert len(page.css("h1")) == 1
    assert page.css_first("td").text().endswith(name.split("\n")[-1])


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_no_name_is_a_formula_in_the_csv(tmp_path, name):
    (row,) = csv.DictReader(io.StringIO(spreadsheet.render(summarize(store_run(tmp_path, {name: "PPF"})))))
    assert row["subject"] == f"'{name.strip()}"
    assert (row["passed_k"], row["passed_n"], row["fabricated"], row["recall_k"]) == ("2", "3", "1", "2")


@pytest.mark.parametrize("text", ["=1+1", "a;=1", "null", HOSTILE])
def test_each_judged_field_has_a_row_that_keeps_its_value_and_is_no_formula(tmp_path, text):
    report(store_run(tmp_path, {"a": "FNUS"}, text=text))
    rows = list(csv.DictReader((tmp_path / "fields.csv").read_text(encoding="utf-8").splitlines()))
    assert [row["verdict"] for row in rows] == ["fabricated", "missed", "omitted"]
    assert [json.loads(row["claimed"]) for row in rows[:2]] == [text, None]
    assert not any(cell.startswith("=") or ";" in cell for row in rows for cell in row.values())


def test_every_report_gives_the_silent_errors(tmp_path, capsys):
    terminal.print_summary(summary := summarize(store_run(tmp_path, {"a": "FFWDP"}, doubts=True)))
    (row,) = csv.DictReader(io.StringIO(spreadsheet.render(summary)))
    assert (row["silent_errors_k"], row["needless_warnings_k"], row["silent_errors_n"]) == ("2", "1", "5")
    for text in (capsys.readouterr().out, markdown.render(summary)):
        assert "silent errors in 2 of 5 trials" in text
        assert "needless warnings in 1 of 5 trials" in text


def test_hostile_text_stays_text_on_a_terminal(tmp_path, capsys):
    field = FieldScore(pointer=HOSTILE, verdict="fabricated", claimed=HOSTILE, reason=HOSTILE)
    terminal.print_summary(summarize(store_run(tmp_path, {HOSTILE: "PF"})))
    terminal.print_score(Score(task="t", passed=False, result="failed", counts={}, fields=(field,), problem=HOSTILE))
    out = capsys.readouterr().out
    assert not set(out) & set("\x1b\x07\u202e")
    assert out.count("[bold red]x[/nothing]") >= 2
    assert not any(line.lstrip().startswith("# heading") for line in out.splitlines())


def test_the_terminal_lists_every_subject_by_task_and_names_its_faulty_fields(tmp_path, capsys):
    terminal.print_summary(summarize(store_run(tmp_path, {"even": "NNPP", "odd": "PFPF"}, tasks=("x", "y"))))
    out = capsys.readouterr().out
    assert "each of its 2 tasks 1/2" in out
    assert "odd on y: /sku fabricated in 2 of 2 trials" in out


def test_the_controls_share_one_caveat_on_a_terminal(tmp_path, capsys):
    terminal.print_summary(summarize(store_run(tmp_path, {"control:a": "P", "control:b": "F", "c": "P"})))
    out = capsys.readouterr().out
    assert out.count("say nothing of any agent") == 1
    assert "c passed 1 of 1 trial:" in out


def test_a_tempting_value_is_printed_with_its_field(capsys):
    lure = LureScore(pointer="/sku", value="A-1", cause="near_miss", outcome="refused", requests=(1,))
    terminal.print_score(Score(task="t", passed=True, result="passed", counts={}, fields=(), lures=(lure,)))
    assert '/sku: "A-1" (near miss), refused' in capsys.readouterr().out
