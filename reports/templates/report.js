"use strict";
(() => {
  const FIELDS = ["series", "level", "label", "text", "value", "low", "high", "predicted"];
  const { specs, drawn } = JSON.parse(document.getElementById("figures").textContent);
  const pages = [...document.querySelectorAll(".page")];
  const dark = matchMedia("(prefers-color-scheme: dark)");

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
      legend: { labelColor: ink, labelFontSize: 12, direction: narrow ? "vertical" : "horizontal" },
    };
  }

  // Only the page on view is drawn, so that a report of many players opens at once.
  function draw() {
    for (const chart of document.querySelectorAll(".page:not([hidden]) .chart")) {
      const look = `${chart.clientWidth} ${dark.matches}`;
      if (chart.dataset.look === look) continue;
      chart.dataset.look = look;
      const figure = drawn[chart.dataset.figure];
      const rows = figure.rows.map((row) => Object.fromEntries(row.map((cell, place) => [FIELDS[place], cell])));
      const size = { width: chart.clientWidth, height: figure.height, autosize: { type: "fit-x", contains: "padding" } };
      const spec = { ...specs[figure.spec], ...size, datasets: { rows }, config: theme(chart.clientWidth < 480) };
      vegaEmbed(chart, spec, { mode: "vega-lite", renderer: "svg", actions: false });
    }
  }

  function show() {
    const current = pages.find((page) => `#${page.id}` === location.hash) ?? pages[0];
    for (const page of pages) page.hidden = page !== current;
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.hash === `#${current.id}` ? "page" : null;
    }
    scrollTo(0, 0);
    draw();
  }

  addEventListener("hashchange", show);
  addEventListener("resize", draw);
  dark.addEventListener("change", draw);
  show();
})();
