// A bot for GAME, over kibitz's protocol: a JSON object a line, in and out.
// Debug with console.error, since standard output carries the answers.
const readline = require("node:readline");

// Return one of `legal`. `kibitz bot check --trace` shows what a view holds.
function choose(view, legal) {
  return legal[0];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") console.log(JSON.stringify({ protocol: 1 }));
  if (message.type === "move") console.log(JSON.stringify({ move: choose(message.view, message.legal) }));
});
