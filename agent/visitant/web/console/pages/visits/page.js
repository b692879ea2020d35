// The history. Its filters live in the address, so a view can be bookmarked.
import { api, apiUrl, queryOf, session } from "../../lib/api.js";
import { askPerson } from "../../lib/dialogs.js";
import { fill, h } from "../../lib/dom.js";
import { counted, VERDICTS } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { attempt, button, empty, field, heading, name, showMore } from "../../lib/widgets.js";
import { visitRow } from "./row.js";

const PICTURES = {
  none: "No pictures are kept.",
  known: "Only known people's visits keep a picture.",
  all: "Every visit keeps a picture for a while.",
};

const instant = (local) => (Date.parse(local) ? new Date(local).toISOString() : null);

function nothing(filtered) {
  if (filtered) return empty("visits", "No visits match", "Try a longer time, or fewer filters.");
  if (!session.history.enabled)
    return empty("visits", "The history is off", "Set history.enabled to true to record visits.");
  const live = h("a", { class: "button", href: "#/live" }, icon("live"), "Watch live");
  return empty("visits", "No visits yet", "Walk past a camera, and the visit appears here.", live);
}

function filterBar(filters, cameras, person, changed) {
  const bound = (key, control) => {
    control.value = filters[key] ?? "";
    control.addEventListener("change", () => changed(key, control.value));
    return control;
  };
  const select = (key, options) =>
    bound(
      key,
      h(
        "select",
        {},
        h("option", { value: "" }, "Any"),
        options.map(([value, label]) => h("option", { value }, label)),
      ),
    );
  const chooser = button("select", name(person?.name ?? "Anyone"), async () => {
    const chosen = await askPerson("Whose visits?");
    if (!chosen) return;
    fill(chooser, name(chosen.name));
    changed("person", chosen.id);
  });
  const ids = new Set([...cameras.map(({ id }) => id), filters.camera].filter(Boolean));
  return h(
    "div",
    { class: "filters", role: "search" },
    field("Person", chooser),
    field(
      "Camera",
      select(
        "camera",
        [...ids].map((id) => [id, id]),
      ),
    ),
    field("Verdict", select("verdict", Object.entries(VERDICTS))),
    field("From", bound("start", h("input", { type: "datetime-local" }))),
    field("Until", bound("end", h("input", { type: "datetime-local" }))),
  );
}

export async function visitsPage({ query, reload }) {
  const filters = Object.fromEntries(query);
  const [cameras, person] = await Promise.all([
    api.get("cameras"),
    filters.person && api.get(`people/${encodeURIComponent(filters.person)}`),
  ]);
  const results = h("div");
  const csv = h("a", { class: "button", download: true }, icon("download"), "Export CSV");
  const clear = button("quiet", "Clear filters", () => (history.replaceState(null, "", "#/visits"), reload()));
  let latest;

  async function load() {
    const wanted = (latest = { ...filters, start: instant(filters.start), end: instant(filters.end) });
    const page = await api.get("visits", wanted);
    if (wanted !== latest) return;
    csv.href = apiUrl("visits.csv", wanted);
    clear.hidden = !queryOf(filters);
    const list = h("ul", { class: "card rows visits" }, page.visits.map(visitRow));
    const more = showMore(list, page.next, async (cursor) => {
      const { visits, next } = await api.get("visits", { ...wanted, cursor });
      return [visits.map(visitRow), next];
    });
    fill(results, page.visits.length ? [list, more] : nothing(queryOf(filters)));
  }

  function changed(key, value) {
    filters[key] = value;
    history.replaceState(null, "", `#/visits${queryOf(filters)}`);
    attempt(load)();
  }

  await load();
  const { enabled, days, pictures } = session.history;
  const kept = enabled && `Kept for ${counted(days, "day")}. ${PICTURES[pictures]}`;
  const refresh = button("", "Refresh", load);
  return h(
    "div",
    {},
    heading("Visits", kept, clear, refresh, csv),
    filterBar(filters, cameras, person, changed),
    results,
  );
}
