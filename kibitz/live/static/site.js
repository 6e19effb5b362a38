// What every page shares.

export const { html, sentence } = Cards;
export const $ = (id) => document.getElementById(id);
export const fill = (element, ...children) => element.replaceChildren(...html("div", {}, children).childNodes);
export const options = (values) => values.map((value) => html("option", { value }, String(value)));
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

// A browser may refuse to store anything. The pages then work until they are reloaded.
const unsaved = new Map();
export const kept = {
  get(key) {
    try {
      return unsaved.get(key) ?? JSON.parse(localStorage.getItem(`kibitz.1.${key}`));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(`kibitz.1.${key}`, JSON.stringify(value));
    } catch {
      unsaved.set(key, value);
    }
  },
};

// The token in the link that the server printed is kept for all of its pages.
export function keepToken() {
  if (location.hash) kept.set("token", location.hash.slice(1));
  takeKey();
}

// The key after the # of a seat's or an entrant's link. It moves from the address to the tab's history, so that it
// outlasts a reload and is not passed on with the address.
export function takeKey(otherwise = "") {
  addEventListener("hashchange", () => location.reload());
  const key = location.hash.slice(1) || history.state?.key || otherwise;
  history.replaceState({ key }, "", location.pathname + location.search);
  return key;
}

export async function request(path, body, method = body ? "POST" : "GET") {
  const headers = { Authorization: `Bearer ${encodeURIComponent(kept.get("token") ?? "")}` };
  const response = await fetch(path, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer.");
  });
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const content = await (isJson ? response.json() : response.text());
  if (!response.ok) throw new Error(capital(content.error ?? (content || response.statusText)));
  return content;
}

// Redrawing only what has changed leaves the focus and any selection alone.
const drawn = new WeakMap();
export function ifChanged(element, data, draw) {
  const text = JSON.stringify(data);
  if (drawn.get(element) !== text) draw(element);
  drawn.set(element, text);
}

export function poll(path, show) {
  let failed = false;
  async function look() {
    try {
      show(await request(path + location.search));
      if (failed) fill($("alert"));
      failed = false;
    } catch (error) {
      fill($("alert"), error.message);
      failed = true;
    }
  }
  look();
  setInterval(() => document.hidden || look(), 1500);
  return look;
}

export function copyable(label, text) {
  const field = html("input", { readonly: true, value: text, focus: () => field.select() });
  const copy = () => (field.select(), navigator.clipboard?.writeText(text).catch(() => {}) ?? document.execCommand("copy"));
  return html("div", { class: "row copyable" }, html("label", {}, label, field), html("button", { type: "button", click: copy }, "Copy"));
}

function tableItem(table, onClose) {
  const forfeited = new Set(table.forfeits.map(([seat]) => seat));
  const players = table.players.map((name, seat) =>
    html("span", {}, html("bdi", {}, name), " ", table.status !== "waiting" && html("b", {}, table.totals[seat]), forfeited.has(seat) && " (forfeit)"),
  );
  const when = new Date(table.opened * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const own = kept.get(`table.${table.id}`)?.own;
  const state = { waiting: "Waiting for players", playing: own ? "Back to your seat" : "Watch", over: when, stopped: `${when}, stopped` }[table.status];
  const link = html("a", { href: `/table/${table.id}` }, html("strong", {}, table.title), html("span", { class: "players" }, players), html("small", {}, state));
  return html("li", {}, link, onClose && html("button", { type: "button", click: () => onClose(table) }, "Close"));
}

export const orNone = (items, text) => (items.length ? items : html("li", { class: "muted" }, text));

export function showTables({ tables, past }, onClose) {
  ifChanged($("tables"), [tables, !onClose], (list) => fill(list, orNone(tables.map((one) => tableItem(one, onClose)), "None just now.")));
  ifChanged($("past"), past, (list) => {
    fill(list, orNone(past.map((one) => tableItem(one)), "None yet."));
    const older = past.length >= 30 && html("a", { href: `?before=${past.at(-1).number}` }, "Earlier games");
    fill($("pages"), location.search && html("a", { href: location.pathname }, "The latest"), " ", older);
  });
}
