// Controls that write a game's rules into a text field, and follow what is typed there.
import { capital, fill, html, options } from "./site.js";

const shown = (value) => (typeof value === "boolean" ? (value ? "on" : "off") : [value].flat().join("-"));
const pairs = (text) => Object.fromEntries(text.split(",").filter((part) => part.includes("=")).map((part) => part.trim().split("=")));

export function pickRules(place, field, game) {
  const names = Object.keys(game.rule_sets);
  const short = pairs(game.short_game);
  const ruleSet = html("select", { change: () => write({}) }, options(names));
  const shortGame = html("input", { type: "checkbox", change: toggleShort });
  const controls = html("div", { class: "fields" });

  function write(changes) {
    const usual = game.rule_sets[ruleSet.value];
    const changed = Object.entries({ ...pairs(field.value), ...changes }).filter(([option, value]) => value && value !== shown(usual[option]));
    field.value = [ruleSet.value, ...changed.map((pair) => pair.join("="))].join(",");
    shortGame.checked = isShort();
    if (!Object.keys(changes).length) draw();
  }

  const isShort = () => Object.entries(short).every(([option, value]) => pairs(field.value)[option] === value);

  function toggleShort() {
    write(Object.fromEntries(Object.entries(short).map(([option, value]) => [option, shortGame.checked && value])));
    draw();
  }

  function control([option, usual]) {
    const [value, label] = [pairs(field.value)[option] ?? shown(usual), capital(option.replaceAll("_", " "))];
    const change = ({ target }) => write({ [option]: target.type === "checkbox" ? shown(target.checked) : target.value });
    if (typeof usual === "boolean") return html("label", { class: "check" }, html("input", { type: "checkbox", checked: value === "on", change }), label);
    return html("label", {}, label, html("input", { type: Array.isArray(usual) ? "text" : "number", value, change }));
  }

  function draw() {
    const named = field.value.split(",")[0].trim();
    ruleSet.value = names.includes(named) ? named : names[0];
    shortGame.checked = isShort();
    fill(controls, Object.entries(game.rule_sets[ruleSet.value]).filter(([option]) => option !== "players").map(control));
  }

  [field.placeholder, field.oninput] = [names[0], draw];
  fill(
    place,
    html("div", { class: "fields" }, html("label", {}, "Rule set", ruleSet), game.short_game && html("label", { class: "check" }, shortGame, "A short game")),
    html("details", {}, html("summary", {}, "Options"), controls),
  );
  draw();
}
