// Everyone who is enrolled.
import { api, apiUrl } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { counted, lastSeen } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { badge, empty, fileButton, heading, name, portrait, showMore, toast } from "../../lib/widgets.js";
import { personPage } from "./person.js";
import { addPhotos, dropZone, photoButton } from "./upload.js";

function card(person) {
  const warnings = person.photos.filter((photo) => photo.concern).length;
  return h(
    "a",
    { class: "card person", href: `#/people/${person.id}` },
    portrait(person),
    h(
      "div",
      {},
      h("strong", {}, name(person.name)),
      h("small", {}, lastSeen(person)),
      h(
        "div",
        { class: "badges" },
        badge(person.photos.length ? "" : "stranger", counted(person.photos.length, "photo")),
        person.ignored && badge("", "Ignored"),
        person.disputed
          ? badge("offline", "Never named")
          : warnings > 0 && badge("stranger", counted(warnings, "warning")),
      ),
    ),
  );
}

function results(page, search) {
  if (!page.people.length) return empty("people", "Nobody matches", "Try a part of their name, or their id.");
  const grid = h("div", { class: "grid" }, page.people.map(card));
  const more = showMore(grid, page.next, async (cursor) => {
    const { people, next } = await api.get("people", { search, cursor });
    return [people.map(card), next];
  });
  return [grid, more];
}

function searchable(first) {
  const list = h("div", {}, results(first, ""));
  const input = h("input", {
    type: "search",
    class: "search",
    placeholder: "Search by name or id",
    "aria-label": "Search people",
    maxlength: 200,
  });
  input.addEventListener("input", async () => {
    const search = input.value;
    const page = await api.get("people", { search }).catch((error) => toast(error.message, { failed: true }));
    if (page && search === input.value) fill(list, results(page, search));
  });
  return [input, list];
}

export async function peoplePage(context) {
  if (context.id) return personPage(context);
  const first = await api.get("people");
  const add = async (files) => {
    const person = await addPhotos(files);
    if (person) location.hash = `#/people/${person.id}`;
  };
  const importer = fileButton("admin", [icon("upload"), "Import"], { accept: ".zip" }, async ([file]) => {
    toast("Importing…");
    const imported = await api.post("archive", file);
    const photos = counted(
      imported.reduce((sum, each) => sum + each.added, 0),
      "new photo",
    );
    toast(`Imported ${counted(imported.filter((each) => each.id).length, "person", "people")}, with ${photos}.`);
    context.reload();
  });
  const exporter =
    first.total > 0 &&
    h("a", { class: "button admin", href: apiUrl("archive"), download: true }, icon("download"), "Export");
  const nobody = empty(
    "people",
    "Nobody is enrolled yet",
    "Drop three to five sharp photos of one person here. Or have them stand in front of a camera, and pick their face.",
    photoButton("Choose photos", add),
    h("a", { class: "button admin", href: "#/live" }, icon("live"), "Enrol from a camera"),
  );
  return dropZone(
    add,
    heading(
      "People",
      `${counted(first.total, "person", "people")} enrolled`,
      importer,
      exporter,
      first.total > 0 && photoButton("Add photos", add),
    ),
    first.total ? searchable(first) : nobody,
  );
}
