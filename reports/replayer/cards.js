// Playing cards as SVG. A card is named by rank and suit, as "TS"; null is a card face down.
"use strict";

const Cards = (() => {
  const RANKS = "A23456789TJQK";
  const SUITS = "CDHS";
  const RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king".split(" ");
  const SUIT_WORDS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
  const SUIT_SIGNS = { C: "\u2663", D: "\u2666", H: "\u2665", S: "\u2660" };
  const SUIT_SHAPES = {
    C: "M0-10.4a4.7 4.7 0 0 1 3.6 7.8a4.7 4.7 0 1 1-2.5 6.6Q1.4 8.5 4 10.5H-4Q-1.4 8.5-1.1 4a4.7 4.7 0 1 1-2.5-6.6A4.7 4.7 0 0 1 0-10.4Z",
    D: "M0-11Q3.6-4.8 8.4 0Q3.6 4.8 0 11Q-3.6 4.8-8.4 0Q-3.6-4.8 0-11Z",
    H: "M0 10.5C-3 5.5-9.8 1-9.8-4.4C-9.8-11-1.4-11.8 0-5C1.4-11.8 9.8-11 9.8-4.4C9.8 1 3 5.5 0 10.5Z",
    S: "M0-11C3-6 9.5-2.5 9.5 2.4A4.4 4.4 0 0 1 1.2 4.4Q1.5 8.5 4 10.5H-4Q-1.5 8.5-1.2 4.4A4.4 4.4 0 0 1-9.5 2.4C-9.5-2.5-3-6 0-11Z",
  };

  // Pips as [column, row], each from -1 to 1. Those below the middle stand on their heads.
  const sides = (...rows) => rows.flatMap((row) => [[-1, row], [1, row]]);
  const middle = (...rows) => rows.map((row) => [0, row]);
  const PIPS = {
    2: middle(-1, 1),
    3: middle(-1, 0, 1),
    4: sides(-1, 1),
    5: [...sides(-1, 1), ...middle(0)],
    6: sides(-1, 0, 1),
    7: [...sides(-1, 0, 1), ...middle(-0.5)],
    8: [...sides(-1, 0, 1), ...middle(-0.5, 0.5)],
    9: [...sides(-1, -1 / 3, 1 / 3, 1), ...middle(0)],
    T: [...sides(-1, -1 / 3, 1 / 3, 1), ...middle(-2 / 3, 2 / 3)],
  };

  // The upper half of each court, back to front, as [paint, outline]. cards.css gives each suit its own paints.
  const FACE = ["skin", "M43 34h14v8q0 8-7 9q-7-1-7-9Z"];
  const EYES = ["line", "M45 38.2q1.6-1.2 3.2 0M51.8 38.2q1.6-1.2 3.2 0M50.3 40l-1 3.6h1.6"];
  const PUPILS = ["pupil", "M46.7 39.8v.3M53.3 39.8v.3"];
  const ROBE = ["robe", "M27 70V62q2-8 15-11h16q13 3 15 11v8Z"];
  const COURTS = {
    K: [
      ["steel", "M67 54V25l2-5l2 5v29Z"],
      ["hair", "M41 33q-4 10-3 16q3 3 6 0h12q3 3 6 0q1-6-3-16Z"],
      ROBE,
      ["trim", "M43 52h14l-3 18h-8Z"],
      ["fur", "M35 54l7-4l5 20h-7ZM65 54l-7-4l-5 20h7Z"],
      ["pupil", "M40 56v1M42 62v1M43.5 67v1M60 56v1M58 62v1M56.5 67v1"],
      FACE,
      ["hair", "M43 43q3 4 7 2q4 2 7-2q1 10-7 15q-8-5-7-15Z"],
      ["line", "M47.5 48q2.5 1.2 5 0M48 51v2.5M52 51v2.5"],
      EYES,
      PUPILS,
      ["gold", "M41 34l-3-13l7 6l5-9l5 9l7-6l-3 13Z"],
      ["trim", "M40.4 31h19.2l-.6 3.5H41Z"],
      ["gold", "M64 52h10v2.6H64Z"],
      ["skin", "M66.5 55h5v5q-2.5 2-5 0Z"],
    ],
    Q: [
      ["trim", "M42 30q-8 10-9 26h34q-1-16-9-26Z"],
      ["hair", "M42 32q-5 12-3 22h22q2-10-3-22Z"],
      ROBE,
      ["skin", "M47 48h6q0 4 5 4q-2 8-8 9q-6-1-8-9q5 0 5-4Z"],
      ["gold", "M42 51q2 8 8 9q6-1 8-9l3.5 1q-2 11-11.5 12.5Q40.5 63 38.5 52Z"],
      ["trim", "M50 64.5l4 5.5h-8Z"],
      ["skin", "M43.5 33h13v9q-1 7-6.5 8q-5.5-1-6.5-8Z"],
      ["hair", "M42 40q-1-6 1-8h14q2 2 1 8q-2-5-8-6.5q-6 1.5-8 6.5Z"],
      EYES,
      PUPILS,
      ["lips", "M47.8 46q2.2-1.2 4.4 0q-2.2 2.2-4.4 0Z"],
      ["gold", "M42.5 32l-2.5-8l5.5 3.5L50 21l4.5 6.5L60 24l-2.5 8q-7.5-2-15 0Z"],
      ["pearl", "M40 23v.01M50 20v.01M60 23v.01"],
      ["line", "M68 58q-2-7 1-14"],
      ["lips", "M69 38a2.2 2.2 0 0 1 3.5 2.6a2.2 2.2 0 0 1-1.4 4a2.2 2.2 0 0 1-4.2 0a2.2 2.2 0 0 1-1.4-4A2.2 2.2 0 0 1 69 38Z"],
      ["pearl", "M69 42v.01"],
      ["skin", "M65.5 56h5v4.5q-2.5 2-5 0Z"],
    ],
    J: [
      ["gold", "M68.2 30h1.8v32h-1.8Z"],
      ["steel", "M69 19q5 7 0 13q-5-6 0-13Z"],
      ["hair", "M41 33q-3 8-3 13q3 4 6 1h12q3 3 6-1q0-5-3-13Z"],
      ROBE,
      ["trim", "M50 52h8q13 2 15 10v8H50Z"],
      ["gold", "M34 55l4-2.5L62 70h-8Z"],
      ["fur", "M42 49h16l2 5l-5-1l-5 4l-5-4l-5 1Z"],
      FACE,
      EYES,
      PUPILS,
      ["line", "M47.5 46.2q2.5 1.6 5-.4"],
      ["fur", "M52 28q2-10 12-9q-1 7-9 11Z"],
      ["robe", "M41 34q-6-4-1-7q10-5 20 0q5 3-1 7Z"],
      ["gold", "M41 32h18v3H41Z"],
      ["skin", "M66.5 52h5v5q-2.5 2-5 0Z"],
    ],
  };

  function svg(tag, attributes = {}, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.append(...children);
    return element;
  }

  // Children that are strings become text, never markup. Absent attributes and children are passed over.
  function html(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [key, value] of Object.entries(attributes)) {
      if (typeof value === "function") element.addEventListener(key, value);
      else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
    }
    element.append(...children.flat(Infinity).filter((child) => child || child === 0));
    return element;
  }

  const pip = (suit, x, y, scale, turn = 0) =>
    svg("path", { class: "k-pip", d: SUIT_SHAPES[suit], transform: `translate(${x} ${y}) rotate(${turn}) scale(${scale})` });
  const bothWays = (half) => [svg("g", {}, ...half()), svg("g", { transform: "rotate(180 50 70)" }, ...half())];
  const figure = (rank) => (rank === "T" ? "10" : rank);

  function index(rank, suit) {
    const narrowed = "TQ".includes(rank) ? { textLength: rank === "T" ? 23 : 19, lengthAdjust: "spacingAndGlyphs" } : {};
    return [svg("text", { x: 14, y: 27, ...narrowed }, figure(rank)), pip(suit, 14, 42, 0.88)];
  }

  function court(rank, suit) {
    const half = () => [
      ...COURTS[rank].map(([paint, d]) => svg("path", { class: `k-${paint}`, d })),
      pip(suit, 33, 23, 0.42),
    ];
    return [svg("rect", { class: "k-frame", x: 27, y: 15, width: 46, height: 110, rx: 2 }), ...bothWays(half)];
  }

  function face([rank, suit]) {
    const centre =
      rank === "A" ? [pip(suit, 50, 70, suit === "S" ? 2.7 : 2.2)]
      : rank in COURTS ? court(rank, suit)
      : PIPS[rank].map(([column, row]) => pip(suit, 50 + 15 * column, 70 + 44 * row, "9T".includes(rank) ? 0.84 : 0.94, row > 0 ? 180 : 0));
    return [...centre, ...bothWays(() => index(rank, suit))];
  }

  function back() {
    let lattice = "";
    for (let y = 15; y < 130; y += 10) for (let x = 15; x < 90; x += 10) lattice += `M${x} ${y - 5}l5 5l-5 5l-5-5Z`;
    return [
      svg("rect", { class: "k-ground", x: 5, y: 5, width: 90, height: 130, rx: 5 }),
      svg("path", { class: "k-lattice", d: `${lattice}M10 10h80v120H10Z` }),
      svg("ellipse", { class: "k-ground k-medal", cx: 50, cy: 70, rx: 20, ry: 26 }),
      svg("path", { class: "k-star", d: "M50 51q2 16 14 19q-12 3-14 19q-2-16-14-19q12-3 14-19Z" }),
    ];
  }

  const pictures = new Map();

  function picture(name) {
    if (!pictures.has(name)) {
      pictures.set(name, svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, ...(name ? face(name) : back())));
    }
    return pictures.get(name).cloneNode(true);
  }

  const words = (name) => (name ? `${RANK_WORDS[RANKS.indexOf(name[0])]} of ${SUIT_WORDS[name[1]]}` : "face-down card");

  // With `onPick` the card is a button.
  function card(name, onPick) {
    const kind = onPick ? { type: "button", click: () => onPick(name) } : { role: "img" };
    const attributes = { class: `k-card k-${name ? name[1] : "back"}`, "aria-label": words(name), "data-card": name };
    return html(onPick ? "button" : "span", { ...attributes, ...kind }, picture(name || null));
  }

  // A card, or a suit alone, at the size of a word.
  function token(name) {
    const suit = name.at(-1);
    const label = name.length > 1 ? words(name) : SUIT_WORDS[suit];
    const shown = `${name.length > 1 ? figure(name[0]) : ""}${SUIT_SIGNS[suit]}\ufe0e`;
    return html("span", { class: `k-token k-${suit}`, role: "img", "aria-label": label }, shown);
  }

  // In a sentence "{1}" stands for the player in seat 1, "[TS]" for a card and "[S]" for a suit.
  function sentence(text, names = []) {
    return text.split(/(\{\d+\}|\[[A2-9TJQK]?[CDHS]\])/).map((part, place) => {
      if (place % 2 === 0) return part;
      const inside = part.slice(1, -1);
      return part[0] === "[" ? token(inside) : html("bdi", { class: "k-name" }, names[inside] ?? `Seat ${inside}`);
    });
  }

  return { RANKS, SUITS, card, token, words, sentence, html, svg };
})();
