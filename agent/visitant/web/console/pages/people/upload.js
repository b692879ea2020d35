// Enrols dropped or chosen files, one request each, and asks which face is meant in a group photo.
import { api, session } from "../../lib/api.js";
import { ask, askPerson, footer, whom } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { attempt, face, fileButton, name, notice, toast } from "../../lib/widgets.js";

const MAX_MEGABYTES = 50;

const askFace = (file, faces, person) =>
  ask("Which face?", (answer, cancel) => [
    h("p", {}, name(file.name), " shows several faces. Pick ", name(person.name), "."),
    h(
      "div",
      { class: "faces" },
      faces.map((each, index) =>
        h("button", { onclick: () => answer(index + 1) }, face(each.picture, `Face ${index + 1} from the left`)),
      ),
    ),
    footer(cancel),
  ]);

async function addPhoto(file, person) {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`Over the limit of ${MAX_MEGABYTES} MB.`);
  try {
    return await api.post("photos", file, whom(person));
  } catch (refusal) {
    const { faces = [] } = await api.post("identify", file, { pictures: true }).catch(() => ({}));
    if (faces.length < 2) throw refusal;
    const number = await askFace(file, faces, person);
    if (!number) throw new Error("No face was picked.");
    return api.post("photos", file, { ...whom(person), face: number });
  }
}

const report = (added, refused) =>
  ask(`Enrolled ${counted(added, "photo")}`, (answer) => [
    refused.map(([file, reason]) => notice(h("b", {}, name(file.name)), h("br"), reason)),
    footer(h("button", { class: "primary", onclick: answer }, "Close")),
  ]);

/** Asks who they show unless `person` is given. Resolves with the person, if they are now enrolled. */
export async function addPhotos(files, person) {
  person ??= await askPerson(files.length > 1 ? "Who is in these photos?" : "Who is in this photo?", {
    allowNew: true,
  });
  if (!person) return null;
  const refused = [];
  let added = 0;
  for (const [index, file] of files.entries()) {
    toast(`Enrolling ${index + 1} of ${files.length}…`);
    try {
      const enrolled = await addPhoto(file, person);
      person = enrolled.person;
      added += enrolled.photos.length;
      if (!enrolled.photos.length) refused.push([file, "Already enrolled."]);
    } catch (error) {
      refused.push([file, error.message]);
    }
  }
  toast(`Enrolled ${counted(added, "photo")}.`);
  if (refused.length) await report(added, refused);
  return person.new ? null : person;
}

export const photoButton = (label, add) =>
  fileButton("primary admin", [icon("add"), label], { multiple: true, accept: "image/*,video/*,.heic" }, add);

export function dropZone(add, ...content) {
  const zone = h("div", { class: "drop-zone" }, content);
  if (session.token.role !== "admin") return zone;
  const drop = attempt(add);
  zone.addEventListener("dragover", (event) =>
    zone.classList.toggle("over", event.dataTransfer.types.includes("Files")),
  );
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", ({ dataTransfer: { files } }) => {
    zone.classList.remove("over");
    if (files.length) drop([...files]);
  });
  return zone;
}
