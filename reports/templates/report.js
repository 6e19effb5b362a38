// The report's pages and charts. One page is on view at a time, by the address's fragment.
"use strict";
const Report = (() => {
  const FIELDS = ["series", "level", "label", "text", "value", "low", "high", "predicted"];
  // The first colour of the palette is too dark for a dark page, so its lighter twin stands in.
  const [BLUE, SKY_BLUE] = ["#0072b2", "#56b4e9"];
  const pages = [...document.querySelectorAll(".page")];
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const openers = {};

  function unpack(id) {
    const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (char) => char.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  const figures = unpack("figures");

  function theme(narrow) {
    const style = getComputedStyle(document.documentElement);
    const [ink, muted, rule] = ["--ink", "--muted", "--rule"].map((name) => style.getPropertyValue(name));
    return {
      background: null,
      font: "system-ui, sans-serif",
      view: { stroke: null },
      axis: {
        labelColor: muted, titleColor: muted, gridColor: rule, domainColor: rule, tickColor: rule,
        labelFontSize: 12, titleFontSize: 12, titleFontWeight: 400,
      },
      legend: { labelColor: ink, titleColor: muted, labelFontSize: 12, direction: narrow ? "vertical" : "horizontal" },
    };
  }

  // Only the page on view is drawn, so that a report of many players opens at once.
  async function draw() {
    const { specs, drawn } = await figures;
    for (const chart of document.querySelectorAll(".page:not([hidden]) .chart")) {
      const look = `${chart.clientWidth} ${dark.matches}`;
      if (chart.dataset.look === look) continue;
      chart.dataset.look = look;
      const figure = drawn[chart.dataset.figure];
      const rows = figure.rows.map((row) => Object.fromEntries(row.map((cell, place) => [FIELDS[place], cell])));
      const size = { width: chart.clientWidth, height: figure.height, autosize: { type: "fit-x", contains: "padding" } };
      const coloured = JSON.parse(JSON.stringify(specs[figure.spec]).replaceAll(BLUE, dark.matches ? SKY_BLUE : BLUE));
      const spec = { ...coloured, ...size, datasets: { rows }, config: theme(chart.clientWidth < 480) };
      vegaEmbed(chart, spec, { mode: "vega-lite", renderer: "svg", actions: false, tooltip: { theme: dark.matches ? "dark" : "light" } });
    }
  }

  // A fragment is a page's id, or that of something in a page, or `replay-HAND-STEP`.
  function show(event) {
    const [name, ...numbers] = location.hash.slice(1).split("-");
    const target = document.getElementById(openers[name] ? name : location.hash.slice(1));
    const current = target?.closest(".page") ?? pages[0];
    for (const page of pages) page.hidden = page !== current;
    for (const link of document.querySelectorAll("header a")) {
      link.ariaCurrent = link.hash === `#${current.dataset.under ?? current.id}` ? "page" : null;
    }
    openers[name]?.(...numbers.map(Number));
    const heading = current.contains(target) && target !== current ? target : current.querySelector("h1");
    heading.tabIndex = -1;
    if (event) heading.focus({ preventScroll: true });
    if (heading === target) heading.scrollIntoView();
    else scrollTo(0, 0);
    draw();
  }

  function start() {
    addEventListener("hashchange", show);
    addEventListener("resize", draw);
    dark.addEventListener("change", draw);
    show();
  }

  return { start, unpack, openers };
})();
