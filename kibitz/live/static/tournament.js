// A tournament's live standings, its tables and its past games.
import { $, copyable, fill, html, ifChanged, poll, request, showTables, takeKey } from "./site.js";

const path = `/api/tournaments/${location.pathname.split("/").at(-1)}`;

function standings(table, { players, headings, cells }, away) {
  const head = ["Player", "Games", ...headings, "Forfeits"].map((heading) => html("th", { scope: "col" }, heading));
  const rows = players.map((player, place) => {
    const name = html("th", { scope: "row" }, html("bdi", {}, player.name), away.includes(player.name) && html("small", {}, " away"));
    return html("tr", {}, name, [player.games, ...cells[place], player.forfeits].map((cell) => html("td", {}, cell)));
  });
  fill(table, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows));
}

function bracket(element, rounds) {
  const line = (tie, name) => html("div", { class: name && name === tie.winner && "won" }, html("bdi", {}, name ?? "\u2026"), html("span", {}, tie.points[name] ?? (tie.decided_by === "bye" && "bye")));
  const column = (ties) => html("div", {}, ties.map((tie) => html("div", { class: "panel" }, tie.players.map((name) => line(tie, name)))));
  fill(element, rounds.map(column));
}

function links(element, { links, away, started, format, status }) {
  element.hidden = !links || status === "over";
  if (element.hidden) return;
  const order = (...call) => request(...call).then(refresh, (error) => fill($("alert"), error.message));
  const start = () => order(`${path}/start`, {});
  const stop = () => confirm("Stop this tournament? Games in play will not count.") && order(path, null, "DELETE");
  fill(
    element,
    html("h2", {}, "For the organiser"),
    html("p", { class: "muted" }, "Hand each entrant a link, to use in ", html("code", {}, "kibitz join LINK BOT"), "."),
    links.invitation && copyable("Anyone, with --name", location.origin + links.invitation),
    Object.entries(links.entrants).map(([name, link]) => copyable(name, location.origin + link)),
    html(
      "div",
      { class: "row" },
      format !== "ladder" && !started && away.length > 0 && html("button", { type: "button", click: start }, "Play on without those who have not come"),
      html("button", { type: "button", click: stop }, "Stop the tournament"),
    ),
  );
}

const key = takeKey();
if (key) {
  $("joining").hidden = false;
  fill($("joining"), copyable("To enter your bot, run this on your own machine", `kibitz join '${`${location.origin}${location.pathname}#${key}`.replaceAll("'", "%27")}' BOT`));
}

const refresh = poll(path, (contest) => {
  const { games, rounds, winner, rules } = contest.standings;
  const away = contest.status === "over" ? [] : contest.away;
  const state = { over: winner ? `${winner} has won` : "It is over", playing: `Round ${rounds} is in play`, waiting: rounds && contest.format === "ladder" ? "Resting until a guest connects" : "Waiting for entrants" }[contest.status];
  fill($("title"), `${contest.title} \u00b7 ${contest.format}`);
  fill($("progress"), `${state}. Games counted: ${games.toLocaleString()}. Rules: ${rules}.`);
  ifChanged($("standings"), [contest.standings, away], (table) => standings(table, contest.standings, away));
  ifChanged($("bracket"), contest.standings.bracket ?? [], (element) => bracket(element, contest.standings.bracket ?? []));
  ifChanged($("links"), [contest.links, contest.started, away.length > 0, contest.status === "over"], (element) => links(element, contest));
  showTables(contest);
});
