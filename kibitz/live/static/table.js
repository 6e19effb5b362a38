// A live table, for a player or a spectator. The server sends each picture whole, so nothing of the game is kept here.
import { Board } from "./board.js";
import { $, capital, copyable, fill, html, ifChanged, kept, request, sentence, takeKey } from "./site.js";
import { acceptMove, pauseForNewHand } from "./taps.js";

const id = location.pathname.split("/").at(-1);
const remembered = () => kept.get(`table.${id}`) ?? {};
const token = takeKey(location.search === "?watch" ? "" : remembered().own?.split("#")[1]);
const board = new Board((move) => {
  if (!acceptMove()) return;
  send({ type: "move", asked: table.asked, move });
  show({ ...table, ask: null, turn: null });
});
const unseen = [];
const about = await request(`/api/tables/${id}`).catch(() => ({}));
const links = about.links ?? remembered().links ?? [];
const offer = (seat) => copyable(`The link for seat ${seat + 1}`, location.origin + links[seat]);
let socket, name, table, reviewKey, deadline, retry = 250, refused = false;

const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
const ended = () => ["over", "stopped"].includes(table?.status);
const button = (key, label, click, kind) => html("button", { type: "button", class: kind, "data-key": key, click }, label);

function connect() {
  socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/socket`);
  socket.onopen = () => send({ type: "hello", protocol: 1, as: "person", table: id, token, name });
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  socket.onclose = () => {
    catchUp();
    if (refused || ended()) return;
    fill($("alert"), "The connection is down. Trying again\u2026");
    if (table) show({ ...table, ask: null, next: false });
    setTimeout(connect, (retry = Math.min(2 * retry, 4000)));
  };
}

function hear(message) {
  if (message.type === "welcome") {
    [reviewKey, retry] = [message.key, 250];
    if (token) kept.set(`table.${id}`, { ...remembered(), own: remembered().own ?? `${location.pathname}#${token}` });
    $("sharing").hidden = !token && !links.some(Boolean);
    fill($("alert"));
  } else if (message.type === "table") {
    if (unseen.push(message) === 1) setTimeout(catchUp);
  } else if (message.type === "advice" && table.ask && message.asked === table.asked) {
    board.advise(message.advice);
  } else if (message.type === "notice") {
    fill($("alert"), message.text);
  } else if (message.type === "refused") {
    refused = true;
    catchUp();
    if (table) show({ ...table, ask: null, next: false });
    fill($("alert"), `${capital(message.reason)}.`);
  }
}

// Pictures can come faster than they are drawn. Only the latest is, though all add to the history.
function catchUp() {
  const messages = unseen.splice(0);
  if (!messages.length) return;
  show(messages.at(-1));
  for (const message of messages) board.tell(message.history ?? message.lines ?? [], "history" in message);
}

function hint() {
  if (!table?.ask || !table.hints || !$("advice").hidden) return;
  board.advise("Thinking\u2026");
  send({ type: "hint" });
}

function show(message) {
  const fresh = !message.ask || message.asked !== table?.asked;
  table = message;
  deadline = table.ask && performance.now() + 1000 * table.seconds;
  const { players: names, seat, scene, turn, ask, away = [] } = table;
  const notes = names.map((_, one) => (table.forfeits.some(([who]) => who === one) ? "forfeited" : away.includes(one) && !ended() ? "away" : ""));
  document.title = `${ask ? "Your move \u00b7 " : ""}${table.title} \u00b7 kibitz`;
  fill($("title"), table.title, seat == null && " \u00b7 watching", table.games_planned > 1 && ` \u00b7 ${table.games_planned} hands`);
  board.show({ scene, names, seat, turn, ask, notes, ...controls(names) });
  ifChanged($("again"), table.status, (place) => fill(place, table.status === "playing" && guestLinks()));
  if (fresh) board.advise(null);
  if (fresh) fill($("said"), ask && sentence(ask.prompt, names));
  tick();
}

function next() {
  pauseForNewHand();
  send({ type: "next" });
  show({ ...table, next: false });
}

function controls(names) {
  if (ended()) return result(names);
  if (table.status === "waiting") return { prompt: invitations(names) };
  if (table.ask) return { buttons: [table.hints && button("hint", "Hint", hint)] };
  const last = table.scene?.sheet.map((entry) => html("span", {}, sentence(entry.title, names), " ", html("b", {}, entry.total)));
  if (table.next) return { prompt: html("span", { class: "players tally" }, last), buttons: [button("next", "Next hand", next, "primary")] };
  if (table.forfeits.some(([who]) => who === table.seat)) {
    const more = table.games + 1 < table.games_planned;
    return { prompt: "Your time ran out, and a stand-in is playing for you.", buttons: [more && button("back", "Deal me back in", next)] };
  }
  const waiting = !table.scene ? "Shuffling\u2026 The first game of its kind on a server can take a minute to start." : table.turn == null ? "\u00a0" : sentence(`{${table.turn}} to play`, names);
  return { prompt: html("span", { class: "muted" }, waiting) };
}

function invitations(names) {
  const offers = table.away.filter((seat) => links[seat]).map(offer);
  return [
    html("p", {}, sentence(`Waiting for ${table.away.map((seat) => `{${seat}}`).join(", ") || "the deal"}.`, names)),
    offers,
    offers.length > 0 && html("p", { class: "muted" }, "A person opens the link. A bot takes the seat with ", html("code", {}, "kibitz join LINK BOT"), "."),
  ];
}

function guestLinks() {
  const offers = links.map((link, seat) => link && seat !== table.seat && offer(seat)).filter(Boolean);
  return offers.length > 0 && html("details", {}, html("summary", {}, "The guests' links"), offers);
}

function result(names) {
  const forfeited = (seat) => table.forfeits.some(([who]) => who === seat);
  const ranked = names.map((_, seat) => seat).sort((one, other) => forfeited(one) - forfeited(other) || table.totals[other] - table.totals[one]);
  const winners = ranked.filter((seat) => !forfeited(seat) && table.totals[seat] === table.totals[ranked[0]]);
  const verdict =
    table.status === "stopped" ? "The table was closed before the end."
    : winners.length !== 1 ? "Nobody wins outright."
    : winners[0] === table.seat ? "You win!"
    : `{${winners[0]}} wins.`;
  const scores = ranked.map((seat) => html("span", {}, html("bdi", {}, names[seat]), " ", html("b", {}, table.totals[seat]), forfeited(seat) && " (forfeit)"));
  const logged = (table.hands ?? table.games) > 0;
  const link = (label, href, kind = "") => html("a", { class: `button ${kind}`, href }, label);
  const query = reviewKey ? `?key=${reviewKey}` : "";
  const review = link("Review the game", `/table/${id}/review${query}#review`, "primary");
  review.addEventListener("click", () => fill(review, "Reviewing\u2026"));
  return {
    prompt: [html("h1", {}, sentence(verdict, names)), logged && html("span", { class: "players" }, scores)],
    buttons: [
      logged && [review, link("Log", `/table/${id}/log${query}`)],
      table.tournament ? link("Standings", `/tournament/${table.tournament}`) : link("Another game", "/"),
    ],
  };
}

function tick() {
  const left = deadline ? Math.ceil((deadline - performance.now()) / 1000) : Infinity;
  fill($("clock"), left <= 60 && `${Math.max(left, 0)} s left`);
}

addEventListener("keydown", (event) => event.key === "h" && !event.ctrlKey && !event.metaKey && hint());
addEventListener("pageshow", () => table && show(table));
setInterval(tick, 500);
fill($("sharing"), copyable("A link to watch", `${location.origin}${location.pathname}?watch`), html("div", { id: "again" }));
// On a narrow screen the player's own cards stay just above the controls, however tall the table is.
new ResizeObserver(() => $("felt").style.setProperty("--dock", `${$("controls").offsetHeight}px`)).observe($("controls"));

// One who was invited gives a name before taking the seat, unless play has begun.
const invited = token && !remembered().own?.endsWith(token);
if (invited && about.status === "waiting") {
  const invitation = html("h2", {}, about.host ? [html("bdi", {}, about.host), " invites you"] : "You are invited", ` to ${about.title}`);
  document.title = `${invitation.textContent} \u00b7 kibitz`;
  const field = html("input", { value: kept.get("name"), maxlength: 40, placeholder: "As the host gave it", autocomplete: "nickname" });
  const submit = (event) => {
    event.preventDefault();
    name = field.value.trim() || undefined;
    acceptMove();
    fill($("ask"));
    connect();
  };
  fill($("ask"), invitation, html("form", { class: "row copyable", submit }, html("label", {}, "Your name", field), html("button", { class: "primary" }, "Sit down")));
} else {
  fill($("ask"), html("span", { class: "muted" }, "Opening the table\u2026"));
  connect();
}
