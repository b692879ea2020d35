// Why a visit has its verdict: what was believed after each look, and which looks the gate kept.
import { api, repeat } from "../../lib/api.js";
import { h, refill } from "../../lib/dom.js";
import { clock, who } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { button, confidenceBadge, empty, face, name } from "../../lib/widgets.js";
import { posteriorChart } from "./chart.js";

const MAX_LOOKS = 32;
const FIRST_LOOKS = 12;

const strip = (looks) =>
  h(
    "ul",
    { class: "strip" },
    looks.map((look) =>
      h(
        "li",
        {
          class: look.kept ? "kept" : "left-out",
          title: `At ${look.seconds.toFixed(1)} s, iconicity ${look.iconicity.toFixed(2)}`,
        },
        face(look.picture),
        look.kept ? look.iconicity.toFixed(2) : "left out",
      ),
    ),
  );

function explanation(looks) {
  if (!looks.length) return h("p", { class: "muted" }, "No usable view yet: the face is too small, or turned too far.");
  const kept = looks.filter((look) => look.kept).length;
  return [
    h("h3", {}, "Posterior over time"),
    posteriorChart(looks),
    h("h3", {}, `Frames the gate kept: ${kept} of ${looks.length}`),
    strip(looks),
  ];
}

function summary(event) {
  const left = event.type === "ended" && `, left at ${clock(event.time)}`;
  return [
    h("div", { class: "title" }, h("h2", {}, name(who(event))), confidenceBadge(event)),
    h("p", { class: "muted" }, `Came at ${clock(event.since)}`, left),
  ];
}

/** `enrol` is given the visit whose face the operator wants to enrol. */
export function evidencePanel(camera, signal, enrol) {
  let visit = null;
  let looks = [];
  const top = h("div");
  const body = h("div");
  const enrolButton = button("primary admin wide", [icon("add"), "Enrol this face"], () => enrol(visit));

  async function fetchLooks() {
    const [asked, known] = [visit, looks];
    if (!asked) return;
    const fresh = await api.get(`cameras/${camera}/visits/${asked}/looks`, { after: looks.at(-1)?.number });
    if (known !== looks) return;
    looks.push(...fresh);
    looks.splice(FIRST_LOOKS, looks.length - MAX_LOOKS);
    refill(body, [visit, looks.at(-1)?.number], () => explanation(looks));
  }

  function show(event) {
    if (event?.visit !== visit) {
      [visit, looks] = [event?.visit, []];
      refill(body, null, () => []); // one visit's frames must never stand under another's name
    }
    enrolButton.hidden = !event || event.type === "ended";
    if (event) return refill(top, [event.id, who(event)], () => summary(event));
    refill(top, null, () =>
      empty("people", "Nobody in view", "When a face appears, this shows what the agent makes of it, and why."),
    );
  }

  show(undefined);
  repeat(signal, 200, fetchLooks);
  return { element: h("div", { class: "evidence" }, top, body, enrolButton), show };
}
