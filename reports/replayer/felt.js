// A card table, drawn from a scene (see scene.py). It knows no game. Needs cards.js.
"use strict";

const Felt = (() => {
  const { html, svg, card, sentence } = Cards;

  function styled(element, properties) {
    for (const [name, value] of Object.entries(properties)) element.style.setProperty(`--${name}`, value);
    return element;
  }

  function drawCard(name, options) {
    const open = name && options.pickable?.includes(name);
    const element = card(name, open && options.onPick);
    if (open && options.chosen) element.setAttribute("aria-pressed", options.chosen.includes(name));
    if (name && options.marked?.includes(name)) element.classList.add("k-marked");
    if (name && options.fresh === name) element.classList.add("k-fresh");
    return element;
  }

  // Cards that overlap as far as they must to fit.
  function fan(cards, options) {
    const slots = cards.map((name) => html("span", { class: "k-slot" }, drawCard(name, options)));
    const hidden = cards.length > 0 && cards.every((name) => !name);
    const label = hidden ? { role: "img", "aria-label": `${cards.length} face down` } : {};
    return styled(html("span", { class: `k-fan${hidden ? " k-hidden" : ""}`, ...label }, slots), { n: cards.length });
  }

  function hand(groups, options, names) {
    const drawn = groups.filter((group) => group.cards.length).map((group) => {
      const label = group.label && html("span", { class: "k-label" }, sentence(group.label, names));
      return styled(html("span", { class: "k-group" }, fan(group.cards, options), label), { n: group.cards.length });
    });
    const choosing = groups.some((group) => group.cards.some((name) => options.pickable?.includes(name)));
    const cards = groups.reduce((sum, group) => sum + group.cards.length, 0);
    const element = html("div", { class: `k-hand${choosing ? " k-choosing" : ""}` }, drawn);
    return styled(element, { cards, groups: drawn.length });
  }

  function chips(amount, label) {
    const discs = Math.min(1 + Math.floor(Math.log2(Math.max(Number(amount), 1))), 6);
    const stack = Array.from({ length: discs }, (_, place) => styled(html("i"), { place }));
    return html("span", { class: "k-chips" }, html("span", { class: "k-stack" }, stack), label && `${label} `, html("b", {}, amount));
  }

  function seat(scene, number, options) {
    const place = scene.seats[number];
    const classes = ["k-seat", number === options.turn && "k-turn", place.out && "k-out"].filter(Boolean).join(" ");
    const [, name, suffix] = options.names[number].match(/^(.*?)(#\d+)?$/s); // a long name is cut, but not its number
    const plate = html(
      "div",
      { class: "k-plate" },
      scene.pegs && html("i", { class: `k-peg-sign k-track${number}` }),
      place.badge && html("span", { class: "k-badge", title: place.badge, role: "img", "aria-label": place.badge }, place.badge[0]),
      html("bdi", { class: "k-player", title: options.names[number] }, html("span", {}, name), suffix),
      place.score && html("b", { class: "k-score" }, place.score),
    );
    const note = [place.note, options.notes?.[number]].filter(Boolean).join(" \u00b7 ");
    return html(
      "div",
      { class: classes, "data-seat": number, role: "group", "aria-label": options.names[number], "aria-current": number === options.turn && "true" },
      plate,
      html("div", { class: "k-note" }, sentence(note, options.names)),
      html("div", { class: "k-front" }, hand(place.hand, options, options.names), place.bet && chips(place.bet)),
    );
  }

  function pile(one, options) {
    const onPick = options.piles?.[one.key];
    const gaps = Array.from({ length: Math.max(one.places - one.cards.length, 0) }, () => html("span", { class: "k-gap" }));
    const kind = onPick ? { type: "button", click: onPick } : {};
    const classes = `k-pile${one.places > 1 ? " k-spread" : ""}${options.marked?.includes(one.key) ? " k-marked" : ""}`;
    return html(
      onPick ? "button" : "div",
      { class: classes, "data-pile": one.key, ...kind },
      html("span", { class: "k-places" }, one.places > 1 ? one.cards.map((name) => card(name)) : fan(one.cards, {}), gaps),
      html("span", { class: "k-label" }, sentence(one.label, options.names)),
    );
  }

  // Each card of a trick lies toward the seat that played it.
  function trick(scene, bottom, options) {
    const cards = scene.trick.map(([number, name]) => {
      const angle = (2 * Math.PI * (number - bottom)) / scene.seats.length;
      const element = card(name);
      element.setAttribute("aria-label", `${options.names[number]}: ${Cards.words(name)}`);
      element.classList.toggle("k-marked", name === scene.winning);
      const [x, y] = [-Math.sin(angle) * (scene.seats.length > 4 ? 1.6 : 1), Math.cos(angle)];
      return styled(element, { x, y, z: Math.round(20 + 10 * y + 3 * x) }); // so that no card covers another's index
    });
    return html("div", { class: "k-trick", role: "group", "aria-label": "The trick" }, cards);
  }

  // Streets of 60 holes in fives, with a track for each player, and the game hole at the end.
  function pegboard({ target, front, back }, names) {
    const streets = Math.max(Math.ceil((target - 1) / 60), 1);
    const at = (points, track) => {
      if (points >= target) return [399, 15 + 22 * (streets - 1)];
      if (points <= 0) return [12, 11 + 8 * track];
      const street = Math.floor((points - 1) / 60);
      const along = street % 2 ? 59 - ((points - 1) % 60) : (points - 1) % 60;
      return [25 + along * 5.4 + Math.floor(along / 5) * 3.8, 11 + 22 * street + 8 * track];
    };
    const dot = (kind, [cx, cy], r) => svg("circle", { class: kind, cx, cy, r });
    const parts = [svg("rect", { class: "k-wood", width: 410, height: 8 + 22 * streets, rx: 7 })];
    front.forEach((_, track) => {
      let holes = "";
      for (let points = 0; points <= target; points++) holes += `M${at(points, track).join(" ")}v.01`;
      for (let street = 0; street < streets; street++) {
        parts.push(svg("path", { class: `k-lane k-track${track}`, d: `M24 ${11 + 22 * street + 8 * track}H386` }));
      }
      parts.push(svg("path", { class: "k-holes", d: holes }));
    });
    front.forEach((points, track) => {
      parts.push(dot(`k-peg k-rear k-track${track}`, at(back[track], track), 2.7), dot(`k-peg k-track${track}`, at(points, track), 3.8));
    });
    const label = `Peg board, to ${target}: ${front.map((points, track) => `${names[track]} ${points}`).join(", ")}`;
    return svg("svg", { class: "k-pegboard", viewBox: `0 0 410 ${8 + 22 * streets}`, role: "img", "aria-label": label }, ...parts);
  }

  // How a hand was scored: each entry's cards, its items and its total.
  function sheet(entries, names) {
    const drawn = entries.map((entry) =>
      html(
        "div",
        { class: "k-entry" },
        html("div", { class: "k-heading" }, html("span", {}, sentence(entry.title, names)), html("b", {}, entry.total)),
        entry.groups.length > 0 && hand(entry.groups, {}, names),
        entry.items.map(([text, points]) => html("div", { class: "k-item" }, html("span", {}, sentence(text, names)), html("span", {}, points))),
      ),
    );
    return html("div", { class: "k-sheet", role: "group", "aria-label": "The hand's score" }, drawn);
  }

  // The other seats' places on a grid of 60 columns: up the left side, along the top, and down the right.
  function ring(others, mostOnTop, sideWidth) {
    const sides = Math.max(Math.ceil((others - mostOnTop) / 2), 0);
    const top = others - 2 * sides;
    const area = (step) =>
      step < sides ? `${2 + sides - step} / 1 / span 1 / span ${sideWidth}`
      : step < sides + top ? `2 / ${1 + ((step - sides) * 60) / top} / span 1 / span ${60 / top}`
      : `${3 + step - sides - top} / ${61 - sideWidth} / span 1 / span ${sideWidth}`;
    return { sides, areas: Array.from({ length: others }, (_, step) => area(step)) };
  }

  // A card that was on the table glides from where it was, and a new one from the seat that has just moved.
  function glide(element, before, actor) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const origin = element.querySelector(`[data-seat="${actor}"] .k-hand`)?.getBoundingClientRect();
    for (const one of element.querySelectorAll(".k-table [data-card]")) {
      const [from, to] = [before.get(one.dataset.card) ?? origin, one.getBoundingClientRect()];
      if (!from) continue;
      const [x, y] = [from.x + (from.width - to.width) / 2 - to.x, from.y - to.y];
      if (Math.hypot(x, y) > 2) one.animate({ translate: [`${x}px ${y}px`, "0 0"] }, { duration: 240, easing: "ease-out" });
    }
  }

  // Options: names, bottom (the seat drawn nearest), turn, notes (by seat), marked (cards and piles to point out),
  // sheet (false to leave it out); and, to let cards be picked, pickable, chosen, onPick and piles ({key: onPick}).
  function draw(element, scene, given = {}) {
    const options = { names: scene.seats.map((place) => place.name), fresh: scene.fresh, ...given };
    const [bottom, count] = [options.bottom ?? 0, scene.seats.length];
    const before = new Map([...element.querySelectorAll(".k-table [data-card]")].map((one) => [one.dataset.card, one.getBoundingClientRect()]));
    const [narrow, wide] = [ring(count - 1, 3, 20), ring(count - 1, count <= 4 ? 1 : count <= 6 ? 3 : 5, 14)];
    const others = wide.areas.map((area, step) =>
      styled(seat(scene, (bottom + step + 1) % count, options), { wide: area, narrow: narrow.areas[step] }),
    );
    const table = html(
      "div",
      { class: "k-table", "data-seats": count > 4 ? "many" : count },
      html("div", { class: "k-facts" }, scene.facts.map((fact) => html("span", {}, sentence(fact, options.names)))),
      html("div", { class: "k-far" }, others),
      html(
        "div",
        { class: `k-centre${scene.trick ? " k-tricks" : ""}` },
        scene.pot != null && chips(scene.pot, "Pot"),
        html("div", { class: "k-piles" }, scene.piles.map((one) => pile(one, options))),
        scene.trick && trick(scene, bottom, options),
        scene.pegs && pegboard(scene.pegs, options.names),
      ),
      html("div", { class: "k-near" }, seat(scene, bottom, options)),
    );
    styled(table, { "narrow-sides": narrow.sides, "wide-sides": Math.max(wide.sides, 1) });
    element.classList.add("k-felt");
    element.replaceChildren(table, ...(scene.sheet.length && options.sheet !== false ? [sheet(scene.sheet, options.names)] : []));
    glide(element, before, scene.actor);
  }

  return { draw, sheet };
})();
