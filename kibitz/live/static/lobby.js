// The lobby: opening tables and tournaments, and the lists of them.
import { $, capital, fill, html, ifChanged, keepToken, kept, options, orNone, poll, request, showTables } from "./site.js";
import { pickRules } from "./rules.js";

const [YOU, GUEST] = ["You", "A guest"];
const EMBLEMS = { ohhell: ["QC", "KD", "AS"], gin: ["7H", "8H", "9H"], cribbage: ["5C", "JD", "5S"], holdem: ["KS", "AH"] };
const [form, hosting] = [$("new-table").elements, $("new-tournament").elements];
let games, game, busy;

// One order is sent at a time, so that a double tap opens one table.
const attempt = (work) => async (event) => {
  event.preventDefault?.();
  if (busy) return;
  busy = true;
  try {
    await work(event);
    setTimeout(() => (busy = false), event.type === "submit" ? 1000 : 0); // after a form, the page is being left
  } catch (error) {
    busy = false;
    fill($("alert"), error.message);
    $("alert").scrollIntoView({ block: "nearest" });
  }
};

function chooseGame(chosen) {
  game = chosen;
  fill(form.players, options(game.seats));
  [form.players.value, form.hands.value] = [game.players, game.hands ?? ""];
  form.rules.value = "";
  pickRules($("table-rules"), form.rules, game);
  $("hands").hidden = !game.hands;
  fill($("seats"));
  drawSeats();
}

function drawSeats() {
  const before = [...$("seats").querySelectorAll("select")].map((select) => select.value);
  const seats = Array.from({ length: form.players.value }, (_, seat) => {
    const select = html("select", {}, options([YOU, GUEST]), html("optgroup", { label: "Bots" }, options(game.bots)));
    select.value = before[seat] ?? (seat ? "heuristic" : YOU);
    return html("label", {}, `Seat ${seat + 1}`, select);
  });
  fill($("seats"), seats);
}

async function openTable() {
  const kinds = [...$("seats").querySelectorAll("select")].map((select) => select.value);
  if (kinds.indexOf(YOU) !== kinds.lastIndexOf(YOU)) throw new Error("You can take only one seat.");
  const seats = kinds.map((kind, seat) => (kind === YOU ? { name: form.name.value } : kind === GUEST ? { name: `Guest ${seat + 1}` } : { bot: kind }));
  const hands = game.hands && Number(form.hands.value);
  const order = { game: game.name, seats, hands, rules: form.rules.value, pace: Number(form.pace.value), hints: form.hints.checked, host: form.name.value };
  const table = await request("/api/tables", order);
  const links = table.seats.map((seat) => seat.link);
  kept.set("name", form.name.value);
  kept.set(`table.${table.id}`, { links, own: links[kinds.indexOf(YOU)] });
  location.href = links[kinds.indexOf(YOU)] ?? table.watch;
}

async function openTournament({ target }) {
  const given = Object.fromEntries(new FormData(target));
  const { bots } = games.find((one) => one.name === given.game);
  const names = given.entrants.split("\n").map((name) => name.trim()).filter(Boolean);
  const entrants = names.map((name) => (bots.includes(name) ? { bot: name } : { name }));
  const order = { ...given, entrants, games: given.games || null, rounds: given.rounds || null };
  location.href = (await request("/api/tournaments", order)).watch;
}

function setUp(lobby) {
  games = lobby.games;
  fill($("games"), games.map((one, place) => html(
    "label",
    {},
    html("input", { type: "radio", name: "game", checked: place === 0, change: () => chooseGame(one) }),
    html("span", { class: "emblem", "aria-hidden": "true" }, (EMBLEMS[one.name] ?? [null]).map((name) => Cards.card(name))),
    one.title,
  )));
  chooseGame(games[0]);
  form.name.value = kept.get("name") ?? form.name.value;
  fill(hosting.game, games.map((one) => html("option", { value: one.name }, one.title)));
  fill(hosting.format, options(lobby.formats));
  chooseTournamentGame();
}

function chooseTournamentGame() {
  const chosen = games.find((one) => one.name === hosting.game.value);
  const add = (bot) => (hosting.entrants.value = `${hosting.entrants.value.trim()}\n${bot}\n`.trimStart());
  hosting.rules.value = "";
  pickRules($("tournament-rules"), hosting.rules, chosen);
  fill($("bots"), chosen.bots.map((bot) => html("button", { type: "button", click: () => add(bot) }, `+ ${bot}`)));
}

const closeTable = attempt(async (table) => {
  const loss = table.status === "playing" ? " The hand in play is lost. Finished hands stay in the log." : "";
  if (!confirm(`Close the ${table.title} table of ${table.players.join(", ")}?${loss}`)) return;
  await request(`/api/tables/${table.id}`, null, "DELETE");
  await refresh();
});

keepToken();
form.players.addEventListener("change", drawSeats);
hosting.game.addEventListener("change", chooseTournamentGame);
hosting.format.addEventListener("change", () => (hosting.rounds.placeholder = hosting.format.value === "ladder" ? "no end" : "the usual"));
$("new-table").addEventListener("submit", attempt(openTable));
$("new-tournament").addEventListener("submit", attempt(openTournament));
const refresh = poll("/api/lobby", (lobby) => {
  if (!games) setUp(lobby);
  $("visitor").hidden = lobby.organiser || lobby.open_house;
  $("new-table").hidden = !$("visitor").hidden;
  $("organise").hidden = !lobby.organiser;
  showTables(lobby, lobby.organiser && closeTable);
  const item = (one) => html("li", {}, html("a", { href: `/tournament/${one.id}` }, html("strong", {}, one.title), html("span", {}, capital(one.format)), html("small", {}, capital(one.status))));
  ifChanged($("tournaments"), lobby.tournaments, (list) => fill(list, orNone(lobby.tournaments.map(item), "None yet.")));
});
