// Each candidate's probability after each look.
import { h, svg } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { name } from "../../lib/widgets.js";

const PLOT = { left: 40, right: 332, top: 8, bottom: 112 };

function seriesOf(looks) {
  const candidates = looks.flatMap((look) => look.candidates).sort((a, b) => b.probability - a.probability);
  const names = new Map(
    candidates.filter((each, index) => !index || each.probability > 0.05).map(({ person }) => [person.id, person.name]),
  );
  const people = [...names].slice(0, 3).map(([id, label], index) => ({
    label,
    kind: ["known", "second", "third"][index],
    values: looks.map((look) => look.candidates.find(({ person }) => person.id === id)?.probability ?? 0),
  }));
  return [...people, { label: "Nobody enrolled", kind: "stranger", values: looks.map((look) => look.stranger) }];
}

export function posteriorChart(looks) {
  const span = Math.max(1, Math.ceil(looks.at(-1).seconds));
  const x = (seconds) => PLOT.left + ((PLOT.right - PLOT.left) * seconds) / span;
  const y = (probability) => PLOT.bottom - (PLOT.bottom - PLOT.top) * probability;
  const label = (attributes, text) => svg("text", { "text-anchor": "end", ...attributes }, text);
  const series = seriesOf(looks);
  const grid = [0, 0.5, 1].map((level) => [
    svg("line", { x1: PLOT.left, x2: PLOT.right, y1: y(level), y2: y(level) }),
    label({ x: PLOT.left - 8, y: y(level) + 3 }, `${level * 100}%`),
  ]);
  const times = [0, span / 2, span].map((at) =>
    label({ x: x(at), y: PLOT.bottom + 18, "text-anchor": at < span ? "middle" : "end" }, `${at} s`),
  );
  const lines = series.map(({ kind, values }) =>
    svg(
      "g",
      { class: kind },
      svg("polyline", { points: looks.map((look, index) => `${x(look.seconds)},${y(values[index])}`).join(" ") }),
      looks.map((look, index) =>
        svg("circle", { cx: x(look.seconds), cy: y(values[index]), r: 3, class: !look.kept && "hollow" }),
      ),
    ),
  );
  const legend = series.map((each) =>
    h("li", { class: each.kind }, name(each.label), h("b", {}, percent(each.values.at(-1)))),
  );
  return h(
    "figure",
    { class: "chart" },
    svg("svg", { viewBox: "0 0 340 136", role: "img", "aria-label": "Probabilities over time" }, grid, times, lines),
    h("ul", {}, legend),
  );
}
