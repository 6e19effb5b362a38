// The adviser. The page keeps the list of entries, and the server says what follows from them.
import { Board } from "./board.js";
import { pickRules } from "./rules.js";
import { $, fill, html, keepToken, kept, options, request, sentence } from "./site.js";

const form = $("setup").querySelector("form");
const board = new Board((move) => enter([move]));
let about, game, position, mayLeave, queue = Promise.resolve();

const say = (text) => fill($("alert"), sentence(text, game.names));
const now = () => new Date().toISOString().replace(/[-:]/g, "").replace("T", "-").slice(0, 15);
const newId = () => `${now()}-${crypto.getRandomValues(new Uint16Array(1))[0].toString(16)}`;
const progress = () => String([game.id, game.entries]);

// Changes are made one at a time, so that quick clicks all count, and in order.
const change = (work) => (queue = queue.then(work).catch((error) => fill($("alert"), error.message)));
const enter = (entries) => change(() => add(entries));
const undo = () => change(() => load({ ...game, entries: game.entries.slice(0, -1) }));

// A card that is given twice for one question is passed over. After any other refusal the rest waits in the field,
// as it might otherwise go to the wrong players.
async function add(entries) {
  const before = game.entries.length;
  await load({ ...game, entries: [...game.entries, ...entries] });
  const [refused, ...rest] = entries.slice(position.taken - before);
  if (!rest.length) return;
  const why = position.refused;
  if (position.entered.includes(refused)) await add(rest);
  else $("typing").elements[0].value = rest.join(" ");
  if (!position.refused) say(`${why}.`);
}

async function load(wanted) {
  const id = wanted.id ?? newId();
  position = await request("/api/position", { ...wanted, id });
  game = { ...wanted, id, entries: wanted.entries.slice(0, position.taken) };
  mayLeave = false;
  kept.set(`adviser.${about.name}`, game);
  [$("setup").hidden, $("room").hidden, $("tools").hidden] = [true, false, false];
  [$("undo").disabled, $("save").disabled] = [!game.entries.length, !position.hands];
  say([position.refused, position.log_failure].filter(Boolean).map((text) => `${text}.`).join(" "));
  drawDeck();
  board.show({ ...position, seat: game.seat, prompt: position.ask ? null : "The game is over. Save its log, or reset for another." });
  board.tell(position.lines, true);
  board.advise(position.advisable ? "Thinking\u2026" : null);
  if (position.advisable) advise(position);
}

async function advise(asked) {
  const advice = await request("/api/advice", game).catch((error) => error.message);
  if (asked === position) board.advise(advice);
}

// An impossible card can still be pressed, to be told why it is one.
function drawDeck() {
  const { possible, entered, ask } = position;
  $("deck").hidden = !possible;
  $("typing").hidden = !possible && !ask?.choices.some((choice) => choice.cards.length);
  for (const button of $("deck").children) {
    const name = button.dataset.card;
    button.setAttribute("aria-pressed", entered.includes(name));
    if (possible?.includes(name)) button.removeAttribute("aria-disabled");
    else button.setAttribute("aria-disabled", "true");
  }
}

function typeCards(event) {
  event.preventDefault();
  const field = event.target.elements[0];
  const text = field.value.toUpperCase().replaceAll("10", "T").replace(/[\u2663\u2666\u2665\u2660]/g, (sign) => "CDHS"["\u2663\u2666\u2665\u2660".indexOf(sign)]);
  const words = text.match(/[A2-9TJQK][CDHS]|[^\s,\ufe0e\ufe0f]+/g) ?? [];
  const wrong = words.find((word) => !/^[A2-9TJQK][CDHS]$/.test(word));
  if (wrong) return fill($("alert"), `\u201c${wrong}\u201d is not a card. Write a rank and a suit, as in 10h or QS.`);
  const together = position.ask.choices.find((choice) => words.length > 1 && String(choice.cards.toSorted()) === String(words.toSorted()));
  field.value = "";
  enter(together ? [together.move] : words);
}

async function save() {
  const url = URL.createObjectURL(new Blob([await request("/api/log", game)], { type: "text/plain" }));
  html("a", { href: url, download: `${about.name}-${now()}.kibitz` }).click();
  kept.set(`adviser.${about.name}.saved`, progress());
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

function drawNames(names = [...$("names").querySelectorAll("input")].map((input) => input.value)) {
  const field = (seat) => html("input", { value: names[seat] ?? `Player ${seat + 1}`, list: "known", maxlength: 40, required: true, autocomplete: "off" });
  fill($("names"), Array.from({ length: form.players.value }, (_, seat) => html("label", {}, seat ? `Seat ${seat + 1}` : "You", field(seat))));
}

function setUp() {
  [$("setup").hidden, $("room").hidden, $("tools").hidden, $("restore").hidden] = [false, true, true, !game?.entries.length];
  [form.players.value, form.rules.value] = [game?.names.length ?? about.players, about.rules || (game?.rules ?? "")];
  drawNames(game?.names);
  pickRules($("rule-options"), form.rules, about);
}

// Asks before a game is left, unless it has just been saved or has no finished hand.
function confirmLeaving() {
  if (mayLeave || !game?.entries.length || position?.hands === 0 || kept.get(`adviser.${about.name}.saved`) === progress()) return true;
  const logged = position && !position.log_failure;
  const hands = logged ? `Its finished hands stay in the adviser's log folder, as ${game.game}-${game.id}.kibitz.` : "Its hands have not been saved.";
  return (mayLeave = confirm(`Leave this game? ${hands}`));
}

function begin(wanted) {
  fill($("setup-alert"));
  return load(wanted).catch((error) => fill($("setup-alert"), error.message));
}

keepToken();
try {
  about = await request("/api/setup");
} catch (error) {
  document.body.append(html("p", { role: "alert" }, error.message));
  throw error;
}
fill($("title"), `${about.title} adviser`);
fill(form.players, options(about.seats));
fill($("known"), options(about.known));
for (const suit of "SHCD") {
  for (const name of [...Cards.RANKS].map((rank) => rank + suit)) {
    $("deck").append(html("button", { type: "button", "data-card": name, "aria-label": Cards.words(name), click: () => enter([name]) }, Cards.token(name)));
  }
}
form.players.addEventListener("change", () => drawNames());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const names = [...$("names").querySelectorAll("input")].map((input) => input.value);
  if (confirmLeaving()) begin({ version: 1, game: about.name, rules: form.rules.value, names, seat: 0, entries: [] });
});
$("typing").addEventListener("submit", typeCards);
$("undo").addEventListener("click", undo);
$("reset").addEventListener("click", () => confirmLeaving() && setUp());
$("restore").addEventListener("click", () => begin(game));
$("save").addEventListener("click", () => save().catch((error) => fill($("alert"), error.message)));
addEventListener("keydown", (event) => {
  if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || $("room").hidden || event.target.value) return;
  event.preventDefault();
  undo();
});
// Another tab's entries are taken over, so that this one cannot put an older game in their place.
addEventListener("storage", ({ key }) => key?.endsWith(`.adviser.${about.name}`) && begin(kept.get(`adviser.${about.name}`)));
game = kept.get(`adviser.${about.name}`);
setUp();
if (game) await begin(game);
