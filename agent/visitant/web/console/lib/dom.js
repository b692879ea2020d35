// Builds elements. Strings only ever become text nodes, so no name can become markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const fill = (element, ...children) => element.replaceChildren(...present(children));

/** Fills the element only when `content` differs from the last time, which spares the focus and screen readers. */
export function refill(element, content, render) {
  const key = JSON.stringify(content);
  if (element.shown === key) return;
  element.shown = key;
  fill(element, render());
}

/** Keeps one child for each item, by its `visit`, so that a child keeps the focus while it is updated. */
export function syncByVisit(parent, items, create, update) {
  const wanted = new Set(items.map((item) => item.visit));
  for (const child of [...parent.children]) if (!wanted.has(child.dataset.visit)) child.remove();
  items.forEach((item, index) => {
    let child = [...parent.children].find((each) => each.dataset.visit === item.visit);
    if (!child) {
      child = parent.insertBefore(create(item), parent.children[index] ?? null);
      child.dataset.visit = item.visit;
    }
    update(child, item);
  });
}

export const form = (attributes, submitted, ...children) =>
  h("form", { ...attributes, onsubmit: (event) => (event.preventDefault(), submitted()) }, children);
