// Logs in, and shows the page that the address names. A page is a function from its context to its content.
import { api, logIn, session } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { empty } from "./lib/widgets.js";
import { accessPage } from "./pages/access.js";
import { livePage } from "./pages/live/page.js";
import { loginPage } from "./pages/login.js";
import { peoplePage } from "./pages/people/page.js";
import { visitsPage } from "./pages/visits/page.js";

const PAGES = {
  live: { title: "Live", render: livePage },
  people: { title: "People", render: peoplePage },
  visits: { title: "Visits", render: visitsPage },
  access: { title: "Access", render: accessPage },
};
const main = document.querySelector("main");
let leaving = new AbortController();

function showFrame(current) {
  const links = Object.entries(session.token ? PAGES : {}).map(([name, page]) =>
    h("a", { href: `#/${name}`, "aria-current": name === current && "page" }, icon(name), page.title),
  );
  document.querySelector("nav").replaceChildren(...links);
  document.querySelector("#agent").textContent = session.token
    ? `${session.agent} · ${session.device.toUpperCase()}`
    : "";
  document.body.classList.toggle("read-only", session.token?.role !== "admin");
  document.title = session.token ? `${PAGES[current].title} · Visitant` : "Visitant";
}

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const secret = location.hash.match(/^#login=(.*)/)?.[1];
  if (secret) history.replaceState(null, "", "#/live");
  const [path, query] = location.hash.slice(2).split("?");
  const [asked, id] = path.split("/");
  const name = Object.hasOwn(PAGES, asked) ? asked : "live";
  const refusal = secret && (await logIn(secret).catch((error) => error.message));
  let content;
  try {
    Object.assign(session, await api.get("session"));
    content = await PAGES[name].render({ id, query: new URLSearchParams(query), signal, reload: show });
  } catch (error) {
    const retry = h("button", { onclick: show }, "Try again");
    content =
      error.status === 401 ? loginPage(refusal) : empty("warning", "This page cannot be shown", error.message, retry);
  }
  if (signal.aborted) return;
  showFrame(name);
  main.replaceChildren(content);
  main.focus({ preventScroll: true });
}

addEventListener("hashchange", () => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  show().then(() => scrollTo(0, 0));
});
addEventListener("logged-out", show);
// A file that misses a drop zone would take the browser away from the console.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
show();
