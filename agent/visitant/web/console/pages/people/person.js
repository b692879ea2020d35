// One person: their photos, and all that can be changed about them.
import { api, apiUrl } from "../../lib/api.js";
import { askPerson, askText, confirm } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { counted, lastSeen } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { badge, button, empty, face, heading, iconicity, name, notice, toast } from "../../lib/widgets.js";
import { addPhotos, dropZone, photoButton } from "./upload.js";

const CONCERNS = { poor: "Poor", misfiled: "Misfiled?", "look-alike": "Look-alike" };

function photoCard({ id, iconicity: score, concern }, reload) {
  const remove = button("quiet admin", "Remove", async () => {
    if (!(await confirm("Remove this photo?", "They will no longer be recognised by it.", "Remove"))) return;
    await api.delete(`photos/${id}`);
    await reload();
  });
  return h(
    "li",
    { class: "card photo" },
    face(apiUrl(`photos/${id}`), `Photo ${id}`),
    score !== null && iconicity(score),
    concern && [
      badge("stranger", CONCERNS[concern.kind]),
      h(
        "small",
        {},
        `It ${concern.message}. `,
        concern.resembles && h("a", { href: `#/people/${concern.resembles}` }, "Compare"),
      ),
    ],
    remove,
  );
}

function changes(person, reload) {
  const path = `people/${person.id}`;
  const row = (title, text, action) => h("li", {}, h("div", {}, h("strong", {}, title), h("small", {}, text)), action);

  async function patch(change) {
    await api.patch(path, change);
    await reload();
  }
  async function rename() {
    const typed = await askText("Rename", "Name", person.name, "Rename");
    if (typed) await patch({ name: typed });
  }
  async function merge() {
    const into = await askPerson("Merge into whom?", { except: person.id });
    const consequence = into && [
      name(into.name),
      " gets the photos and visits of ",
      name(person.name),
      ". This cannot be undone.",
    ];
    if (!into || !(await confirm("Merge these two?", consequence, "Merge"))) return;
    await api.post(`${path}/merge`, { into: into.id });
    location.hash = `#/people/${into.id}`;
  }
  async function forget() {
    const consequence = [
      "This erases ",
      name(person.name),
      `, with ${counted(person.photos.length, "photo")} and all their visits. It cannot be undone.`,
    ];
    if (!(await confirm("Forget this person?", consequence, "Forget"))) return;
    toast("Erasing…");
    await api.delete(path);
    toast("They are forgotten.");
    location.hash = "#/people";
  }

  const exporter = h(
    "a",
    { class: "button", href: apiUrl("archive", { person: person.id }), download: true },
    "Export",
  );
  return h(
    "ul",
    { class: "card rows admin" },
    row("Name", "Their id stays, so automations keep working.", button("", "Rename", rename)),
    row(
      "Ignore",
      "Their visits stay uncertain: neither named nor a stranger's.",
      button("", person.ignored ? "Stop ignoring" : "Ignore", () => patch({ ignored: !person.ignored })),
    ),
    row("Merge", "For someone who was enrolled twice.", button("", "Merge", merge)),
    row("Export", "All that is held about them, as a ZIP.", exporter),
    row("Forget", "Erase their photos, embeddings and visits.", button("danger", "Forget", forget)),
  );
}

export async function personPage({ id, reload }) {
  const person = await api.get(`people/${encodeURIComponent(id)}`);
  const add = (files) => addPhotos(files, person).then(reload);
  const visits = h("a", { class: "button", href: `#/visits?person=${person.id}` }, icon("visits"), "Visits");
  const photos = person.photos.length
    ? h(
        "ul",
        { class: "photos" },
        person.photos.map((photo) => photoCard(photo, reload)),
      )
    : empty("people", "No photos", "They cannot be recognised without one. Drop some here.");
  return dropZone(
    add,
    h("a", { class: "back", href: "#/people" }, icon("back"), "People"),
    heading(
      [name(person.name), person.ignored && badge("", "Ignored")],
      `${person.id} · ${lastSeen(person)}`,
      visits,
      photoButton("Add photos", add),
    ),
    person.disputed &&
      notice(
        "They are never named, because their photos show different faces. Remove the wrong ones, or add more of the right one.",
      ),
    h(
      "div",
      { class: "profile" },
      h("section", {}, h("h3", {}, "Photos and their iconicity"), photos),
      changes(person, reload),
    ),
  );
}
