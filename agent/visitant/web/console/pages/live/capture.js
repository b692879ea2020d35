// Enrols the chosen face from the camera, with advice for the person who stands in front of it.
import { api, repeat } from "../../lib/api.js";
import { askPerson, footer, whom } from "../../lib/dialogs.js";
import { h, refill } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { button, face, name, notice, toast } from "../../lib/widgets.js";

const ADVICE = {
  good: "Good. Turn your head a little, slowly, to each side.",
  enough: "That is enough. Save it, or go on for better frames.",
  not_in_view: "The face is out of view. Save what was kept, or cancel and pick it again.",
  too_small: "Come closer to the camera.",
  turned_away: "Look toward the camera.",
  too_poor: "Hold still, and face the light.",
  someone_else: "That is another face, so it is left out.",
};

/** Calls `finished` once the face has been saved, or the operator has cancelled. */
export async function capturePanel(camera, visit, pageSignal, finished) {
  const path = `captures/${(await api.post(`cameras/${camera}/captures`, { visit })).id}`;
  const ending = new AbortController();
  const signal = AbortSignal.any([pageSignal, ending.signal]);
  // Should this fail, the agent drops the frames by itself within minutes.
  signal.addEventListener("abort", () => api.delete(path).catch(() => {}));
  const finish = () => (ending.abort(), finished());
  const advice = h("p", { class: "advice", role: "status" }, "Looking…");
  const slots = h("ul", { class: "strip slots" });
  const likeness = h("div");
  let resembles = null;
  let naming = false;

  const save = button("primary", "Save as…", async () => {
    naming = true; // what the operator saw is what is saved
    try {
      const person = await askPerson("Who is this?", { allowNew: true, suggestion: resembles?.name });
      if (!person) return;
      const saved = await api.post(`${path}/enroll`, whom(person));
      const link = h("a", { href: `#/people/${saved.person.id}` }, "Show");
      toast(["Enrolled ", counted(saved.photos.length, "photo"), " of ", name(saved.person.name), "."], {
        action: link,
      });
      finish();
    } finally {
      naming = false;
    }
  });
  save.disabled = true;

  async function look() {
    if (naming) return;
    const progress = await api.post(`${path}/look`);
    const { kept, wanted } = progress;
    resembles = progress.resembles;
    const text = ADVICE[progress.advice === "good" && kept.length === wanted ? "enough" : progress.advice];
    refill(advice, text, () => text);
    advice.classList.toggle("good", progress.advice === "good");
    refill(
      slots,
      kept.map((each) => each.iconicity),
      () =>
        Array.from({ length: wanted }, (_, index) =>
          h("li", { class: kept[index] && "kept" }, face(kept[index]?.picture), kept[index]?.iconicity.toFixed(2)),
        ),
    );
    refill(
      likeness,
      resembles,
      () => resembles && notice("This looks like ", name(resembles.name), ", who is enrolled already."),
    );
    save.disabled = !kept.length;
  }

  repeat(signal, 250, look, (error) => refill(advice, error.message, () => error.message));
  return h(
    "div",
    { class: "evidence", tabindex: -1 },
    h("h2", {}, "Enrol from the camera"),
    h("p", { class: "muted" }, "The best and most varied frames are kept. Nothing is stored until you save."),
    advice,
    slots,
    likeness,
    footer(button("", "Cancel", finish), save),
  );
}
