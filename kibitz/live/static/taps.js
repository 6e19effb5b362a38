// Keeps the second half of a double tap, click or Enter from answering a question that has not been seen.
import { html } from "./site.js";

const DOUBLE_TAP_MS = 500;
const FINGER_PX = 30;
const NEW_HAND_MS = 700;
let lastClick, keysDeafUntil = 0, deafUntil = 0;

addEventListener("click", (event) => (lastClick = event), true);
addEventListener("keydown", (event) => {
  if (/^(Arrow|Tab)/.test(event.key)) keysDeafUntil = 0; // the focus has been moved on purpose
  const presses = ["Enter", " "].includes(event.key) && event.target.closest(".play");
  if (presses && (event.repeat || performance.now() < keysDeafUntil)) event.preventDefault();
}, true);

function shield(milliseconds, style = {}) {
  const cover = html("div", { class: "shield", mousedown: (event) => event.preventDefault() });
  Object.assign(cover.style, style);
  document.body.append(cover);
  setTimeout(() => cover.remove(), milliseconds);
}

// Call on each move. It covers the spot that was pressed, and gives whether the move is to be made.
export function acceptMove() {
  if (performance.now() < deafUntil) return false;
  keysDeafUntil = performance.now() + DOUBLE_TAP_MS;
  if (lastClick?.detail) {
    const [left, top, size] = [lastClick.clientX - FINGER_PX, lastClick.clientY - FINGER_PX, 2 * FINGER_PX];
    shield(DOUBLE_TAP_MS, { inset: `${top}px auto auto ${left}px`, width: `${size}px`, height: `${size}px` });
  }
  return true;
}

// Call on asking for a new hand. No move is taken until there has been time to see it.
export function pauseForNewHand() {
  deafUntil = performance.now() + NEW_HAND_MS;
  shield(NEW_HAND_MS);
}
