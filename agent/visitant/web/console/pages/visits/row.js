// One visit, with the corrections that it allows.
import { api, apiUrl } from "../../lib/api.js";
import { askPerson } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { duration, when, who } from "../../lib/format.js";
import { badge, button, confidenceBadge, face, name, toast } from "../../lib/widgets.js";

/** `replace` is given the visit as it is after a correction. */
function corrections(visit, replace) {
  const path = `visits/${visit.id}/correction`;

  async function thisIs() {
    const person = await askPerson("Who is this?", { allowNew: true });
    if (!person) return;
    replace(
      await api.put(
        path,
        person.new ? { lesson: "someone_new", name: person.name } : { lesson: "this_is", person: person.id },
      ),
    );
    toast(["This picture is now a photo of ", name(person.name), "."]);
  }
  async function notThem() {
    replace(await api.put(path, { lesson: "not_them" }));
    toast("The visit is now a stranger's. If you know who it was, say so: that keeps it from happening again.");
  }
  async function undo() {
    await api.delete(path);
    replace(await api.get(`visits/${visit.id}`));
    toast("Undone.");
  }

  return [
    visit.corrected && button("quiet", "Undo", undo),
    visit.person && !visit.corrected && button("quiet", "Not them", notThem),
    visit.has_picture && button("", "This is…", thisIs),
  ];
}

export function visitRow(visit) {
  const title = name(who(visit));
  const details = [
    when(visit.since),
    visit.reason ? duration(visit.since, visit.until) : "going on",
    visit.camera,
    ...visit.zones,
  ];
  const replace = (changed) => {
    const next = visitRow(changed);
    row.replaceWith(next);
    next.querySelector("button")?.focus();
  };
  const row = h(
    "li",
    {},
    face(visit.has_picture && apiUrl(`visits/${visit.id}/picture`), "The visit's best face"),
    h(
      "div",
      {},
      h(
        "div",
        { class: "badges" },
        h("strong", {}, visit.person ? h("a", { href: `#/people/${visit.person.id}` }, title) : title),
        visit.corrected ? badge("corrected", "Corrected") : confidenceBadge(visit),
      ),
      h("small", {}, details.join(" · ")),
    ),
    visit.reason && h("div", { class: "actions admin" }, corrections(visit, replace)),
  );
  return row;
}
