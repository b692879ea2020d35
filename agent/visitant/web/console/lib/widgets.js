// Small parts that several pages show.
import { apiUrl } from "./api.js";
import { h } from "./dom.js";
import { percent } from "./format.js";
import { icon } from "./icons.js";

const TOAST_MILLISECONDS = 8000;

/** Isolated, so that a name written from right to left does not reorder what is around it. */
export const name = (text) => h("bdi", {}, text);

export const badge = (kind, text) => h("span", { class: `badge ${kind}` }, text);

export const confidenceBadge = ({ verdict, confidence }) =>
  confidence !== null && badge(verdict, `${percent(confidence)} sure`);

export const notice = (...content) => h("p", { class: "notice" }, icon("warning"), h("span", {}, content));

export const heading = (title, subtitle, ...actions) =>
  h(
    "div",
    { class: "heading" },
    h("div", {}, h("h1", {}, title), subtitle && h("p", { class: "muted" }, subtitle)),
    h("div", { class: "actions" }, actions),
  );

export const empty = (symbol, title, advice, ...actions) =>
  h(
    "div",
    { class: "empty" },
    icon(symbol),
    h("h2", {}, title),
    h("p", { class: "muted" }, advice),
    h("div", { class: "actions" }, actions),
  );

export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

export const face = (source, alt = "") =>
  source
    ? h("img", { class: "face", src: source, alt, loading: "lazy" })
    : h("span", { class: "face" }, icon("people"));

/** Their most iconic photo that has no warning. */
export function portrait({ photos }) {
  const [best] = photos.toSorted((a, b) => !!a.concern - !!b.concern || b.iconicity - a.iconicity);
  return face(best && apiUrl(`photos/${best.id}`));
}

export const iconicity = (value) =>
  h(
    "span",
    { class: "iconicity", title: "Iconicity: how well this picture shows the face, from 0 to 1" },
    h("meter", { value, "aria-label": "Iconicity" }),
    value.toFixed(2),
  );

export function toast(message, { failed = false, action } = {}) {
  const element = h("div", { class: failed ? "toast failed" : "toast" }, h("span", {}, message), action);
  action?.addEventListener("click", () => element.remove());
  document.querySelector("#toasts").replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS);
}

/** A handler that runs one at a time, and shows why it failed. */
export function attempt(work) {
  let busy = false;
  return async (...values) => {
    if (busy) return;
    busy = true;
    try {
      await work(...values);
    } catch (error) {
      toast(error.message, { failed: true });
    } finally {
      busy = false;
    }
  };
}

export const button = (kind, content, work) =>
  h("button", { type: "button", class: kind, onclick: attempt(work) }, content);

export function fileButton(kind, content, attributes, chosen) {
  const input = h("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener(
    "change",
    attempt(() => {
      const files = [...input.files];
      input.value = "";
      return chosen(files);
    }),
  );
  return [button(kind, content, () => input.click()), input];
}

/** Adds a page to `list` at each press. `load` takes a cursor, and gives the new elements and the next cursor. */
export function showMore(list, next, load) {
  const more = button("more", "Show more", async () => {
    const [elements, following] = await load(next);
    list.append(...elements);
    more.hidden = !(next = following);
  });
  more.hidden = !next;
  return more;
}
