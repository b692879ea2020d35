// Modal questions. Each resolves with its answer, or with undefined when it is dismissed.
import { api } from "./api.js";
import { fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { field, name, notice, portrait } from "./widgets.js";

/** `content` is given a function that takes the answer, and the button that dismisses the dialog. */
export function ask(title, content) {
  return new Promise((resolve) => {
    const dialog = h("dialog", { "aria-label": title, onclose: () => (dialog.remove(), resolve()) });
    const answer = (value) => (resolve(value), dialog.close());
    const cancel = h("button", { type: "button", onclick: () => answer() }, "Cancel");
    fill(dialog, h("h2", {}, title), content(answer, cancel));
    document.body.append(dialog);
    dialog.showModal();
  });
}

export const footer = (...buttons) => h("div", { class: "actions end" }, buttons);

export const confirm = (title, consequence, verb) =>
  ask(title, (answer, cancel) => [
    h("p", {}, consequence),
    footer(cancel, h("button", { class: "primary danger", onclick: () => answer(true) }, verb)),
  ]);

export function askText(title, label, value, verb) {
  const input = h("input", { value, required: true, maxlength: 200, dir: "auto", autofocus: true });
  return ask(title, (answer, cancel) =>
    form({}, () => answer(input.value), field(label, input), footer(cancel, h("button", { class: "primary" }, verb))),
  );
}

/** Someone enrolled, as {id, name}, or with `allowNew` perhaps someone new, as {name, new: true}. */
export function askPerson(title, { allowNew = false, except, suggestion = "" } = {}) {
  const input = h("input", { value: suggestion, maxlength: 200, dir: "auto", autofocus: true, autocomplete: "off" });
  const list = h("div", { class: "choices" });
  return ask(title, (answer, cancel) => {
    const choice = (value, ...content) => h("button", { type: "button", onclick: () => answer(value) }, content);

    async function search() {
      const typed = input.value;
      const { people } = await api.get("people", { search: typed.trim(), limit: 6 });
      if (typed !== input.value) return;
      const others = people.filter((person) => person.id !== except);
      const newcomer = allowNew && typed.trim();
      fill(
        list,
        others.map((each) =>
          choice({ id: each.id, name: each.name }, portrait(each), name(each.name), h("small", {}, each.id)),
        ),
        newcomer &&
          choice(
            { name: newcomer, new: true },
            h("span", { class: "face" }, icon("add")),
            h("span", {}, "Someone new: ", name(newcomer)),
          ),
        !others.length && !newcomer && h("p", { class: "muted" }, allowNew ? "Type their name." : "Nobody matches."),
      );
    }

    const update = () => search().catch((error) => fill(list, notice(error.message)));
    input.addEventListener("input", update);
    update();
    // Enter takes the only choice. Among several it goes to the first, so that nobody is picked unseen.
    async function enter() {
      await update();
      const choices = list.querySelectorAll("button");
      if (choices.length === 1 && input.value.trim()) choices[0].click();
      else choices[0]?.focus();
    }
    return form({}, enter, field("Name", input), list, footer(cancel));
  });
}

/** What the API takes for a person from `askPerson`. */
export const whom = (person) => (person.new ? person : { id: person.id });
