// Tokens, logged-in browsers, and the log of what they did.
import { api, apiUrl, session } from "../lib/api.js";
import { ask, confirm, footer } from "../lib/dialogs.js";
import { form, h } from "../lib/dom.js";
import { counted, when } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { badge, button, empty, field, heading, name, showMore } from "../lib/widgets.js";

const AUDIT_PAGE = 20;
const ROLES = { read: "Read-only", admin: "Admin" };
const KINDS = { api: "API token", link: "Unused login link", session: "Browser" };
const ACTIONS = {
  enroll: "Enrolled",
  import: "Imported",
  export: "Exported",
  export_visits: "Exported the visits of",
  rename: "Renamed",
  merge: "Merged someone into",
  ignore: "Ignored",
  unignore: "Stopped ignoring",
  remove_photo: "Removed a photo of",
  forget: "Forgot",
};

async function createToken() {
  const label = h("input", { required: true, maxlength: 200, autofocus: true, placeholder: "Doorbell script" });
  const role = h(
    "select",
    {},
    Object.entries(ROLES).map(([value, text]) => h("option", { value }, text)),
  );
  const wanted = await ask("New API token", (answer, cancel) =>
    form(
      {},
      () => answer({ label: label.value, role: role.value }),
      field("What it is for", label),
      field("What it may do", role),
      footer(cancel, h("button", { class: "primary" }, "Create")),
    ),
  );
  if (!wanted) return;
  const { secret } = await api.post("tokens", wanted);
  await ask("Copy the token now", (answer) => [
    h("p", {}, "It is not shown again. Send it in the header Authorization: Bearer."),
    field("Token", h("input", { value: secret, readonly: true, onfocus: (event) => event.target.select() })),
    footer(h("button", { class: "primary", onclick: answer }, "Done")),
  ]);
}

function tokenRow(token, reload) {
  const own = token.id === session.token.id;
  const revoke = button("quiet danger", "Revoke", async () => {
    if (!(await confirm("Revoke it?", "Whatever uses it is refused from now on.", "Revoke"))) return;
    await api.delete(`tokens/${token.id}`);
    await reload();
  });
  const title = own ? "This browser" : (token.kind === "api" && token.label) || KINDS[token.kind];
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("div", { class: "badges" }, h("strong", {}, name(title)), badge("", ROLES[token.role])),
      h("small", {}, `${token.id} · ${when(token.created)}`),
    ),
    !own && revoke,
  );
}

function auditRow({ time, actor, action, person_id: id, photos }) {
  const subject = id
    ? h("a", { href: `#/people/${id}` }, id)
    : action.startsWith("export")
      ? "everyone, or someone since forgotten"
      : "someone";
  const details = [when(time), `by ${actor}`, photos > 0 && counted(photos, "photo")].filter(Boolean);
  return h("li", {}, h("div", {}, h("span", {}, `${ACTIONS[action]} `, subject), h("small", {}, details.join(" · "))));
}

async function auditLog() {
  const load = async (before) => {
    const entries = await api.get("audit", { before, limit: AUDIT_PAGE });
    return [entries.map(auditRow), entries[AUDIT_PAGE - 1]?.id];
  };
  const [rows, next] = await load();
  if (!rows.length) return empty("access", "Nothing yet", "Enrolments, changes, exports and erasures are listed here.");
  const list = h("ul", { class: "card rows" }, rows);
  return [list, showMore(list, next, load)];
}

export async function accessPage({ reload }) {
  const top = heading(
    "Access",
    "Who can use the console and the API, and what they changed",
    h(
      "a",
      { class: "button", href: apiUrl("openapi.json"), download: "visitant-openapi.json" },
      icon("download"),
      "OpenAPI",
    ),
    button("", "Log out", () => api.delete("session").then(reload)),
    button("primary admin", [icon("add"), "New token"], () => createToken().then(reload)),
  );
  if (session.token.role !== "admin") {
    return h(
      "div",
      {},
      top,
      empty("access", "This login is read-only", "To make changes, run visitant login where the agent runs."),
    );
  }
  const [tokens, log] = await Promise.all([api.get("tokens"), auditLog()]);
  const list = h(
    "ul",
    { class: "card rows" },
    tokens.map((token) => tokenRow(token, reload)),
  );
  return h(
    "div",
    {},
    top,
    h(
      "div",
      { class: "halves" },
      h("section", {}, h("h3", {}, "Tokens and logins"), list),
      h("section", {}, h("h3", {}, "Audit log"), log),
    ),
  );
}
