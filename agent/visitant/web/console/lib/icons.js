import { svg } from "./dom.js";

const PATHS = {
  live: "M5 6h9a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2zm11 4.5 5-3v9l-5-3",
  people: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20c.8-3.2 3.7-5 7.5-5s6.7 1.8 7.5 5",
  visits: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 4v5l3.5 2",
  access: "M6 11h12a1 1 0 0 1 1 1v7a1 1 0 0 1-1 1H6a1 1 0 0 1-1-1v-7a1 1 0 0 1 1-1zm2 0V8a4 4 0 0 1 8 0v3",
  warning: "M12 4 2.5 20h19zm0 6v4.5m0 2.5v.1",
  add: "M12 5v14M5 12h14",
  upload: "M12 15V4M8 8l4-4 4 4M4 15v5h16v-5",
  download: "M12 4v11m-4-4 4 4 4-4M4 15v5h16v-5",
  pause: "M9 5v14m6-14v14",
  play: "M8 5v14l11-7z",
  back: "m14 6-6 6 6 6",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
