// The felt with its question, advice, score and history: what the table and the adviser both show.
import { $, fill, html, ifChanged, sentence } from "./site.js";

const KEYS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function showAdvice(event) {
  event.preventDefault();
  $("advice").scrollIntoView({ block: "center" });
}

export class Board {
  #position = null;
  #chosen = [];
  #advice = null;
  #byKeyboard = false;

  // `answer` is given the move that is picked.
  constructor(answer) {
    this.answer = answer;
    new ResizeObserver(() => ($("history").scrollTop = $("history").scrollHeight)).observe($("history"));
    addEventListener("pointerdown", () => (this.#byKeyboard = false));
    addEventListener("keydown", (event) => this.#press(event));
  }

  // A position has scene, names, seat, turn, ask and, if wanted, notes; and `prompt` and `buttons` to show besides.
  show(position) {
    if (JSON.stringify(position.ask) !== JSON.stringify(this.#position?.ask)) this.#chosen = [];
    this.#position = position;
    this.#draw();
  }

  advise(advice) {
    if (!advice && $("advice").hidden) return;
    this.#advice = advice?.choice ? advice : null;
    $("advice").hidden = !advice;
    fill($("advice"), this.#advice ? this.#explained(advice) : html("p", { class: "muted" }, advice));
    if (this.#position) this.#draw();
  }

  tell(lines, afresh) {
    const list = $("history");
    const following = afresh || list.scrollHeight - list.scrollTop - list.clientHeight < 60;
    if (afresh) list.replaceChildren();
    list.append(...lines.map((line) => html("li", { class: line.startsWith("Hand ") && "hand" }, sentence(line, this.#position.names))));
    if (following) list.scrollTop = list.scrollHeight;
  }

  #draw() {
    const { scene, names, seat, turn, ask, notes } = this.#position;
    const focused = document.activeElement.closest(".play [data-card], .play [data-key], .play [data-pile]")?.dataset;
    const choices = ask?.choices ?? [];
    const advised = this.#advice?.choice;
    const shown = {
      names, notes, turn, bottom: seat ?? 0, sheet: false,
      pickable: choices.flatMap((choice) => choice.cards),
      chosen: choices[0]?.cards.length > 1 ? this.#chosen : null,
      marked: advised ? [...advised.cards, advised.pile] : [],
    };
    const piles = Object.fromEntries(choices.filter((one) => one.pile).map((one) => [one.pile, () => this.answer(one.move)]));
    $("felt").hidden = !scene;
    if (scene) ifChanged($("felt"), [scene, shown, choices], (felt) => Felt.draw(felt, scene, { ...shown, piles, onPick: (card) => this.#pick(card) }));
    $("score").hidden = !scene?.sheet.length;
    ifChanged($("score"), scene?.sheet, (score) => fill(score, html("h2", {}, "The score"), scene && Felt.sheet(scene.sheet, names)));
    this.#drawAsk(choices, advised);
    if (this.#byKeyboard && document.activeElement === document.body) {
      const moves = this.#moves();
      (moves.find((one) => JSON.stringify(one.dataset) === JSON.stringify(focused)) ?? moves[0])?.focus({ preventScroll: true });
    }
  }

  #drawAsk(choices, advised) {
    const { names, ask, prompt, buttons = [] } = this.#position;
    const complete = (choice) => choice.cards.every((card) => this.#chosen.includes(card));
    const offered = choices.filter(complete).map((choice) => {
      const isNumber = /^\d+$/.test(choice.move);
      const attributes = { type: "button", class: `primary${choice.move === advised?.move ? " advised" : ""}`, "data-key": choice.move };
      return html("button", { ...attributes, "aria-label": isNumber && choice.label, click: () => this.answer(choice.move) }, isNumber ? choice.move : sentence(choice.label, names));
    });
    // On a narrow screen the advice's own panel is out of sight.
    const brief = advised && html("a", { class: "brief", href: "#", click: showAdvice }, "Advice: ", sentence(advised.label, names));
    fill($("ask"), html("div", { class: "prompt" }, prompt ?? sentence(ask?.prompt ?? "", names), brief), html("div", { class: "row" }, offered, buttons));
  }

  // One card is played at once. Two are confirmed with a button, and a third takes the place of the first.
  #pick(card) {
    const choice = this.#position.ask.choices.find((one) => one.cards.includes(card));
    if (choice.cards.length === 1) return this.answer(choice.move);
    const others = this.#chosen.filter((one) => one !== card);
    this.#chosen = others.length < this.#chosen.length ? others : [...others, card].slice(-choice.cards.length);
    this.#draw();
  }

  #moves() {
    return [...document.querySelectorAll("#felt button.k-card, #ask button:enabled, #deck button:not([aria-disabled])")];
  }

  #press(event) {
    this.#byKeyboard = true;
    if (!KEYS[event.key] || event.altKey || event.target.closest("input, select, ol")) return;
    const moves = this.#moves();
    const at = moves.indexOf(document.activeElement);
    if (at < 0 && /Up|Down/.test(event.key)) return;
    moves.at(at < 0 ? Math.min(KEYS[event.key], 0) : (at + KEYS[event.key]) % moves.length)?.focus();
    event.preventDefault();
  }

  #explained({ choice, reasons, measure, options, players }) {
    const say = (text) => sentence(text, this.#position.names);
    const rows = (pairs) => html("dl", {}, pairs.map(([name, value]) => html("div", {}, html("dt", {}, say(name)), html("dd", {}, value))));
    const likely = reasons.likely.map(([card, chance]) => html("span", {}, Cards.card(card), `${Math.round(100 * chance)}%`));
    return [
      html("h2", { class: "verdict" }, say(choice.label)),
      html("p", {}, say(reasons.lines.join(" "))),
      reasons.figures.length > 0 && rows(reasons.figures),
      options.length > 0 && [html("h3", {}, measure), rows(options)],
      likely.length > 0 && [html("h3", {}, "Your opponent's likely cards"), html("div", { class: "likely" }, likely)],
      players.map((line) => html("p", { class: "muted" }, say(line))),
    ];
  }
}
