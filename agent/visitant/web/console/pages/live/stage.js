// A camera's picture with a box on each face, or else the reason why there is none.
import { h, refill, syncByVisit } from "../../lib/dom.js";
import { percent, sentence, who } from "../../lib/format.js";
import { empty, name } from "../../lib/widgets.js";

function place(box, face, [width, height]) {
  const [x, y, w, tall] = face.box;
  const share = (part, whole) => `${(100 * part) / whole}%`;
  Object.assign(box.style, {
    left: share(x, width),
    top: share(y, height),
    width: share(w, width),
    height: share(tall, height),
  });
  box.className = `box ${face.verdict}`;
  box.classList.toggle("high", y < 0.08 * height);
  box.classList.toggle("far-right", x > 0.7 * width);
  const confidence = face.confidence === null ? "" : percent(face.confidence);
  refill(box, [who(face), confidence], () => h("span", {}, name(who(face)), " ", h("small", {}, confidence)));
}

/** With `choose`, the boxes are buttons, and it is given the visit of the one that was pressed. */
export function createStage(choose) {
  const picture = h("img", { alt: "What the camera sees" });
  const boxes = h("div");
  const frame = h("div", { class: "frame", hidden: true }, picture, boxes);
  const message = h("div");
  const newBox = ({ visit }) => (choose ? h("button", { onclick: () => choose(visit) }) : h("div"));

  function cover(...reason) {
    [frame.hidden, message.hidden] = [true, false];
    refill(message, reason, () => empty(...reason));
  }

  async function show({ camera, frame: latest }, chosen) {
    if (camera.status === "paused")
      return cover("pause", "Paused", "The stream is closed, and nobody is being recognised.");
    if (camera.fault)
      return cover("warning", "The camera is offline", `${sentence(camera.fault)} The agent keeps trying.`);
    if (!latest) return frame.hidden && cover("live", "Waiting for video", "The camera has not sent a picture yet.");
    picture.src = latest.picture;
    await picture.decode();
    frame.style.setProperty("--shape", latest.size[0] / latest.size[1]);
    [frame.hidden, message.hidden] = [false, true];
    syncByVisit(boxes, latest.faces, newBox, (box, face) => {
      place(box, face, latest.size);
      if (choose) box.setAttribute("aria-pressed", face.visit === chosen);
    });
  }

  return { element: h("div", { class: "stage" }, frame, message), show, cover };
}
