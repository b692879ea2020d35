// One camera large, the others small, and beside them the chosen visit's evidence or its enrolment.
import { api, repeat } from "../../lib/api.js";
import { fill, h, refill, syncByVisit } from "../../lib/dom.js";
import { clock, sentence, who } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { badge, button, empty, heading, name, notice } from "../../lib/widgets.js";
import { capturePanel } from "./capture.js";
import { evidencePanel } from "./evidence.js";
import { createStage } from "./stage.js";

const FRAME_MILLISECONDS = 80;

function otherCameras(cameras, signal) {
  const stages = cameras.map(() => createStage());
  let turn = 0;
  repeat(signal, Math.max(100, 1000 / cameras.length), async () => {
    const index = turn++ % cameras.length;
    await stages[index].show(await api.get(`cameras/${cameras[index].id}/live`, { size: 320 }));
  });
  const tile = (camera, index) => h("a", { href: `#/live/${camera.id}` }, stages[index].element, camera.id);
  return h("section", { class: "tiles", "aria-label": "Other cameras" }, cameras.map(tile));
}

function problems(signal) {
  const element = h("div");
  repeat(signal, 5000, async () => {
    const { problems } = await api.get("session");
    refill(element, problems, () => problems.map((each) => notice(`Events are waiting: ${each}.`)));
  });
  return element;
}

/** With none chosen, the panel stays with a face while it is in view, so that no click lands on a newcomer. */
function followed({ visits, frame }, before) {
  const inView = visits.filter(({ visit }) => frame?.faces.some((face) => face.visit === visit));
  const same = ({ visit }) => visit === before?.visit;
  return inView.find(same) ?? inView[0] ?? visits.find(same) ?? visits[0];
}

function watch(camera, signal) {
  let shown = null;
  let chosen = null;
  let number = null;
  let capturing = false;
  const choose = (visit) => (chosen = visit);
  const stage = createStage(choose);
  const status = h("span");
  const recent = h("div", { class: "chips", role: "group", "aria-label": "Latest visits" });
  const side = h("aside", { class: "card" });
  const pause = button("admin", "", () => api.patch(`cameras/${camera.id}`, { paused: camera.status !== "paused" }));
  const evidence = evidencePanel(camera.id, signal, async (visit) => {
    const panel = await capturePanel(camera.id, choose(visit), signal, () => {
      [capturing, chosen] = [false, null];
      fill(side, evidence.element);
    });
    capturing = true;
    fill(side, panel);
    panel.focus();
  });
  fill(side, evidence.element);

  async function step() {
    const size = stage.element.clientWidth * devicePixelRatio > 1100 ? 1280 : 960;
    const live = await api.get(`cameras/${camera.id}/live`, { after: number, size });
    camera = live.camera;
    number = live.frame?.number;
    shown = live.visits.find((each) => each.visit === chosen) ?? followed(live, shown);
    await stage.show(live, shown?.visit);
    if (!capturing) evidence.show(shown);
    const paused = camera.status === "paused";
    refill(status, camera.status, () => badge(camera.status, sentence(camera.status).slice(0, -1)));
    refill(pause, paused, () => (paused ? [icon("play"), "Resume"] : [icon("pause"), "Pause"]));
    syncByVisit(
      recent,
      live.visits,
      ({ visit }) => h("button", { onclick: () => choose(chosen === visit ? null : visit) }),
      (chip, event) => {
        chip.className = event.verdict;
        chip.setAttribute("aria-pressed", event === shown);
        refill(chip, event.id + who(event), () => [
          name(who(event)),
          h("small", {}, event.type === "ended" ? clock(event.since) : "now"),
        ]);
      },
    );
  }

  repeat(signal, FRAME_MILLISECONDS, step, (error) => stage.cover("warning", "No connection", error.message));
  return {
    top: heading([camera.id, status], camera.source.replace(/^\/(?!dev\/).*\//, ""), pause),
    picture: [stage.element, recent],
    side,
  };
}

export async function livePage({ id, signal }) {
  const cameras = await api.get("cameras");
  if (!cameras.length) {
    const command = h("pre", {}, "visitant run rtsp://user:password@camera/stream");
    return empty(
      "live",
      "No cameras yet",
      "Start the agent with a camera's address, or list your cameras in its configuration.",
      command,
    );
  }
  const camera = cameras.find((each) => each.id === id) ?? cameras[0];
  const others = cameras.filter((each) => each !== camera);
  const { top, picture, side } = watch(camera, signal);
  return h(
    "div",
    {},
    top,
    problems(signal),
    h("div", { class: "live" }, h("div", {}, picture), side, others.length > 0 && otherCameras(others, signal)),
  );
}
