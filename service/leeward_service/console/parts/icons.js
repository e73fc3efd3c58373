// Line icons on a 24 x 24 grid.

import { svg } from "../core/dom.js";

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z";
const PATHS = {
  alert: "M12 4l9.5 16h-19zM12 10v4M12 17v.1",
  back: "M14.5 6l-6 6l6 6",
  book: "M5 19V6a2 2 0 0 1 2-2h12v13H7a2 2 0 0 0 0 4h12M9 8h6",
  camera: "M5 6h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2zM15 10.5l6-3v9l-6-3",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${RING}M12 7.5V12l3 2`,
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7.5 11l4.5 4.5l4.5-4.5M5 20h14",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  eye: "M2.5 12c5-9 14-9 19 0c-5 9-14 9-19 0zM12 9.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5z",
  forward: "M9.5 6l6 6l-6 6",
  ignore: `${RING}M5.7 5.7l12.6 12.6`,
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4l-4 4",
  picture: "M4 5h16v14H4zM4 16l5-5l4 4l2.5-2.5L20 17M15.5 9v.1",
  play: "M8 5.5v13l10.5-6.5z",
  plug: "M9 3v4M15 3v4M6 7h12v4a6 6 0 0 1-12 0zM12 17v4",
  plus: "M12 5v14M5 12h14",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20",
  send: "M20.5 3.5L3.5 10l7 3.5l3.5 7zM10.5 13.5l10-10",
  server: "M4 4.5h16v6H4zM4 13.5h16v6H4zM7.5 7.5v.1M7.5 16.5v.1",
  theme: `${RING}M12 3v18M12 8l4-4M12 13l7-7M12 18l8.5-8.5`,
  trash: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13M10.5 11v5M13.5 11v5",
  zone: "M5 8l9-4l6 7l-4 9l-11-3z",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
