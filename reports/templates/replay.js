// The replayer: steps through one of the page's hands (see replays.py). Needs cards.js, felt.js and report.js.
(() => {
  const { html, sentence, RANKS, SUITS } = Cards;
  const part = (name) => document.getElementById(`replay-${name}`);
  const cardsIn = (text) => text.match(/\b[2-9TJQKA][CDHS]\b/g) ?? [];
  const withCards = (text) => sentence(text.replace(/\b[2-9TJQKA][CDHS]\b/g, "[$&]"));
  const NUMBERED = /^Hand 1(: |$)/; // a hand by itself is always the first
  let hand, number, at, allCards = false;

  // A choice was made in the last frame before its step.
  const frameBefore = (step) => Math.max(hand.frames.findLastIndex((frame) => frame.step < step), 0);
  const here = (bySteps) => Object.entries(bySteps).find(([step]) => frameBefore(step) === at)?.[1];

  function verdict(mistake) {
    const cost = `${mistake.cost.toFixed(1)} \u00b1 ${(mistake.high - mistake.cost).toFixed(1)} ${mistake.unit}`;
    const moves = html("p", {}, "Played: ", html("b", {}, withCards(mistake.played)), ". Better: ", html("b", {}, withCards(mistake.better)), `, by ${cost}.`);
    const ranked = mistake.alternatives.map(({ move, gain }) => html("li", {}, withCards(move), ` ${gain > 0 ? "+" : ""}${gain.toFixed(1)}`));
    return html("div", { class: "problem error" }, moves, html("p", { class: "reason" }, withCards(mistake.reason), "."), html("ol", { class: "ranked" }, ranked));
  }

  // A row for each suit. The darker a card, the likelier; those truly held are ringed.
  function grid(name, { chances, held }) {
    const most = Math.max(...chances, 1);
    const rows = [...SUITS].map((suit, row) => {
      const cells = [...RANKS].map((rank, column) => {
        const [chance, truly] = [chances[13 * row + column], held.includes(rank + suit)];
        const label = `${Cards.words(rank + suit)}: ${chance}%${truly ? ", and held" : ""}`;
        const cell = html("td", { class: truly ? "held" : "", title: label, "aria-label": label }, chance ? String(chance) : "");
        cell.style.setProperty("--heat", chance / most);
        return cell;
      });
      return html("tr", {}, html("th", { scope: "row" }, sentence(`[${suit}]`)), cells);
    });
    const ranks = html("tr", {}, html("td"), [...RANKS].map((rank) => html("th", { scope: "col" }, rank)));
    return html("table", { class: "chances" }, html("caption", {}, html("bdi", {}, name)), ranks, rows);
  }

  function chances(chances_then, names) {
    if (!chances_then) return [];
    const shown = Object.values(chances_then).some((seat) => seat.held.length);
    return [
      html("h2", {}, "The hidden cards"),
      html("p", { class: "muted" }, `The chance in 100 of each, from what the player could see. ${shown ? "The true ones are ringed." : "The log never shows them."}`),
      ...Object.entries(chances_then).map(([seat, cards]) => grid(names[seat], cards)),
    ];
  }

  function draw() {
    const frame = hand.frames[at];
    const [mistake, chances_then, names] = [here(hand.mistakes), here(hand.card_chances), frame.all.seats.map((seat) => seat.name)];
    const options = { bottom: hand.seat, turn: chances_then || mistake ? hand.seat : null, marked: mistake ? cardsIn(mistake.better) : [] };
    const scene = allCards ? frame.all : frame.own;
    Felt.draw(part("table"), { ...scene, facts: scene.facts.filter((fact) => !NUMBERED.test(fact)) }, options);
    part("all").ariaPressed = allCards;
    part("note").replaceChildren(mistake ? verdict(mistake) : html("p", { class: "muted" }, `Step ${at + 1} of ${hand.frames.length}`));
    part("chances").replaceChildren(...chances(chances_then, names));
    const lines = hand.frames.slice(0, at + 1).flatMap((one) => (allCards ? one.lines : one.told));
    part("lines").replaceChildren(...lines.reverse().map((line) => html("li", {}, sentence(line.replace(NUMBERED, ""), names))));
  }

  const ACTIONS = {
    ArrowLeft: () => (at = Math.max(at - 1, 0)),
    ArrowRight: () => (at = Math.min(at + 1, hand.frames.length - 1)),
    Home: () => (at = 0),
    End: () => (at = hand.frames.length - 1),
    v: () => (allCards = !allCards),
    m: () => {
      const frames = Object.keys(hand.mistakes).map(frameBefore);
      at = frames.find((frame) => frame > at) ?? frames[0] ?? at;
    },
  };

  function act(key) {
    const action = hand && !document.getElementById("replay").hidden && ACTIONS[key.length > 1 ? key : key.toLowerCase()];
    if (!action) return false;
    action();
    draw();
    history.replaceState(history.state, "", `#replay-${number}-${hand.frames[at].step + 1}-${Number(allCards)}`);
    return true;
  }

  new ResizeObserver(([{ target }]) => part("table").style.setProperty("--dock", `${target.offsetHeight}px`)).observe(document.querySelector(".dock"));
  addEventListener("keydown", (event) => {
    if (!event.altKey && !event.ctrlKey && !event.metaKey && act(event.key)) event.preventDefault();
  });
  for (const button of document.querySelectorAll("#replay [data-key]")) button.addEventListener("click", () => act(button.dataset.key));

  Report.openers.replay = async (wanted, step, all) => {
    if (!document.getElementById(`hand-${wanted}`)) return location.replace("#overview");
    [number, hand] = [wanted, await Report.unpack(`hand-${wanted}`)];
    [at, allCards] = [frameBefore(step), Boolean(all)];
    document.querySelector("#replay [data-key=m]").hidden = !Object.keys(hand.mistakes).length;
    part("home").hidden = !hand.home;
    part("title").dataset.title = hand.player;
    part("home").href = `#${hand.home}`;
    part("home").replaceChildren("\u2190 Back to ", html("bdi", {}, hand.player));
    part("title").textContent = `A hand of ${hand.title}`;
    part("place").textContent = hand.place;
    part("table").replaceChildren();
    draw();
  };
})();
