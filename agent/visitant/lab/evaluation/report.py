"""Findings as JSON, and as one HTML page that needs nothing else."""

import io
import json
from dataclasses import asdict
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from visitant.lab.evaluation.findings import Finding, Plot, Table

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { border-bottom: 1px solid #d5d9e0; padding: .3rem .7rem; text-align: left }
td { white-space: nowrap } section { overflow-x: auto } svg { width: 34rem; max-width: 100%; height: auto }
"""


def write_report(sections: dict[str, list[Finding]], about: str, folder: Path) -> None:
    as_data = {title: [asdict(finding) for finding in findings] for title, findings in sections.items()}
    (folder / "report.json").write_text(json.dumps({"about": about, "sections": as_data}, indent=1), "utf-8")
    body = "".join(
        f"<h2>{escape(title)}</h2>"
        + "".join(_table(each) if isinstance(each, Table) else _plot(each) for each in findings)
        for title, findings in sections.items()
        if findings
    )
    head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Visitant evaluation</title>'
    head += f"<style>{_STYLE}</style>"
    (folder / "report.html").write_text(
        f"{head}<h1>Visitant evaluation</h1><p>{escape(about)}</p>{body}</html>", "utf-8"
    )


def _table(table: Table) -> str:
    header = "".join(f"<th>{escape(name)}</th>" for row in table.rows[:1] for name in row)
    rows = "".join(
        "<tr>"
        + "".join(f"<td>{escape('-' if cell is None else str(cell))}</td>" for cell in row.values())
        + "</tr>"
        for row in table.rows
    )
    heading = f"<h3>{escape(table.title)}</h3><p>{escape(table.note)}</p>"
    return f"<section>{heading}<table><tr>{header}</tr>{rows}</table></section>"


def _plot(plot: Plot) -> str:
    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.add_subplot(title=plot.title, xlabel=plot.x_label, ylabel=plot.y_label)
    for name, points in plot.lines.items():
        axes.plot([x for x, _ in points], [y for _, y in points], marker=".", label=name)
    axes.grid(alpha=0.3)
    axes.legend(fontsize=8)
    drawn = io.StringIO()
    figure.savefig(drawn, format="svg")
    return drawn.getvalue()[drawn.getvalue().index("<svg") :]
