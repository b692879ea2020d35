import { form, h } from "../lib/dom.js";
import { field, notice } from "../lib/widgets.js";

export function loginPage(refusal) {
  const link = h("input", { required: true, autocomplete: "off", placeholder: "http://…/#login=…" });
  const follow = () => (location.hash = `#login=${link.value.trim().split("#login=").at(-1)}`);
  return form(
    { class: "card login" },
    follow,
    h("h1", {}, "Log in"),
    refusal && notice(refusal),
    h("p", {}, "Run this where the agent runs, and open the link that it prints. Each link works once."),
    h("pre", {}, "visitant login"),
    field("Or paste the link here", link),
    h("button", { class: "primary" }, "Log in"),
  );
}
