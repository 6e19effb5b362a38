// The differences between two players, worked out as stats/summary/differences.py does. Needs cards.js and report.js.
(() => {
  const { html } = Cards;
  const [HALF_WIDTH, POWER, FALSE_ALARMS] = [1.959964, 0.8416, 0.05];
  const page = document.getElementById("compare");
  const selects = [...page.querySelectorAll("select")];

  // The chance of a normal deviate so far from 0 either way, by Abramowitz and Stegun's 7.1.26.
  function chance(errors) {
    const t = 1 / (1 + 0.3275911 * errors / Math.SQRT2);
    const series = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592].reduce((sum, term) => (sum + term) * t, 0);
    return series * Math.exp(-(errors ** 2) / 2);
  }

  function errorsFor(wanted) {
    let errors = HALF_WIDTH;
    while (chance(errors) > wanted) errors += 0.01;
    return errors;
  }

  function difference(measure, [first, firstLow, firstHigh], [second, secondLow, secondHigh]) {
    const change = second - first;
    if (firstLow === null || secondLow === null) return { measure, first, second, change };
    const combined = measure.contested ? (one, other) => one + other : Math.hypot;
    const [down, up] = [combined(second - secondLow, firstHigh - first), combined(secondHigh - second, first - firstLow)];
    const errors = HALF_WIDTH * Math.abs(change) / Math.max(change > 0 ? down : up, 1e-12);
    return { measure, first, second, change, low: change - down, high: change + up, errors, p: chance(errors) };
  }

  function judged(rows) {
    const tested = rows.filter((row) => "p" in row).sort((one, other) => one.p - other.p);
    const needed = errorsFor(FALSE_ALARMS / tested.length) + POWER;
    let real = true;
    tested.forEach((row, place) => {
      row.real = real &&= row.p < FALSE_ALARMS / (tested.length - place);
      const times = (needed / row.errors) ** 2;
      row.verdict = real ? "Yes" : row.errors > HALF_WIDTH ? "By itself" : times < 1000 ? `Needs ${Number(times.toPrecision(2))} times the games` : "Not shown";
    });
    return rows;
  }

  function drawn({ measure, first, second, change, low, high, p, verdict }) {
    const shown = (value) => (measure.kind === "rate" ? `${(100 * value).toFixed(1)}%` : value.toFixed(measure.digits));
    const signed = (value) => (value > 0 ? "+" : "") + shown(value);
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, measure.title, html("small", {}, measure.meaning)),
      [first, second].map((value) => html("td", {}, shown(value))),
      html("td", {}, html("b", {}, signed(change)), html("small", {}, verdict ? `${signed(low)} to ${signed(high)}` : "no interval")),
      html("td", {}, verdict ?? "Too few cases", verdict && html("small", {}, p < 0.001 ? "p < 0.001" : `p = ${p.toPrecision(2)}`)),
    );
  }

  Report.openers.compare = async (...chosen) => {
    const games = await Report.unpack("comparable");
    const game = games[chosen[0]] ?? games.find((one) => one.players.length > 1) ?? games[0];
    const pair = [0, 1].map((side) => game.players[chosen[side + 1]] ?? game.players[side] ?? game.players[0]);
    const lists = [[games, game, (one) => one.title], ...pair.map((own) => [game.players, own, (one) => one[0]])];
    lists.forEach(([options, current, name], place) => {
      selects[place].replaceChildren(...options.map((one) => html("option", { selected: one === current }, name(one))));
    });
    const [[firstName, firstKind, firsts], [secondName, secondKind, seconds]] = pair;
    const alike = firstKind === secondKind;
    const rows = judged(game.measures.flatMap((measure, place) => (alike && firsts[place] && seconds[place] ? difference(measure, firsts[place], seconds[place]) : [])));
    const real = `${rows.filter((row) => row.real).length} of ${rows.length} figures really differ.`;
    page.querySelector(".verdict").textContent = alike ? real : `One's figures are for ${firstKind} and the other's for ${secondKind}, which are not compared.`;
    [firstName, secondName].forEach((name, side) => page.querySelectorAll("thead th")[side + 1].replaceChildren(html("bdi", {}, name)));
    page.querySelector("tbody").replaceChildren(...rows.map(drawn));
  };

  page.querySelector("form").addEventListener("change", ({ target }) => {
    const chosen = selects.slice(0, target === selects[0] ? 1 : 3).map((select) => select.selectedIndex);
    history.replaceState(history.state, "", `#compare-${chosen.join("-")}`);
    Report.openers.compare(...chosen);
  });
})();
