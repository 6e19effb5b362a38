// The charts of the page on view. Each can be read by tap or by key, saved, and shown as a table. Needs report.js.
(() => {
  const FIELDS = ["series", "level", "label", "text", "value", "low", "high", "predicted"];
  // On a dark page the palette's blue is lighter, and a grid runs from dark to bright, with its inks the other way round.
  const IN_THE_DARK = { "#0072b2": "#56b4e9", "#eef4f9": "#20262e", "#004c7a": "#8fd3ff", "#ffffff": "#0b1016", "#14181d": "#e6e8eb" };
  const INKS = { light: ["#1d2126", "#5c636e", "#e1dfd8"], dark: ["#e6e8eb", "#a0a7b2", "#333942"] };
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const figures = Report.unpack("figures");

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function specification(spec, rows, width, height, theme) {
    const [ink, muted, rule] = INKS[theme];
    const coloured = JSON.stringify(spec).replace(/#[0-9a-f]{6}/g, (colour) => (theme === "dark" && IN_THE_DARK[colour]) || colour);
    const config = {
      background: null,
      font: "system-ui, sans-serif",
      view: { stroke: null },
      axis: {
        labelColor: muted, titleColor: muted, gridColor: rule, domainColor: rule, tickColor: rule,
        labelFontSize: 12, titleFontSize: 12, titleFontWeight: 400,
      },
      legend: { labelColor: ink, titleColor: muted, labelFontSize: 12, direction: width < 480 ? "vertical" : "horizontal" },
    };
    return { ...JSON.parse(coloured), width, height, autosize: { type: "fit-x", contains: "padding" }, datasets: { rows }, config };
  }

  // A saved chart is for print: light, on white, and with its title.
  async function save(spec, title, format) {
    const { view, finalize } = await vegaEmbed(element("div"), { ...spec, title, background: "#ffffff" }, { mode: "vega-lite", actions: false });
    element("a", { href: await view.toImageURL(format, format === "png" ? 2 : 1), download: `${title}.${format}` }).click();
    finalize();
  }

  function table(rows, several) {
    const cells = (tag, texts) => element("tr", {}, ...texts.slice(several ? 0 : 1).map((text) => element(tag, {}, text)));
    const body = rows.map((row) => cells("td", [row.series, row.label, row.text]));
    return element("table", { className: "values" }, element("thead", {}, cells("th", ["Series", "At", "Value"])), element("tbody", {}, ...body));
  }

  // Gives the function that reads a row out.
  function equip(chart, rows, printable) {
    const title = chart.closest("figure").querySelector(".title").textContent;
    const several = new Set(rows.map((row) => row.series)).size > 1;
    const reading = element("p", { className: "reading", ariaLive: "polite" });
    const read = (row) => (reading.textContent = `${row.label}${several && !row.text.startsWith(row.series) ? `, ${row.series}` : ""}: ${row.text}`);
    const button = (label, onclick) => element("button", { type: "button", onclick }, label);
    const values = element("div", { className: "scroll", hidden: true, tabIndex: 0 });
    const toggle = button("Values", () => {
      values.replaceChildren(table(rows, several));
      toggle.ariaExpanded = !(values.hidden = !values.hidden);
    });
    toggle.ariaExpanded = false;
    const savers = ["svg", "png"].map((format) => button(format.toUpperCase(), () => save(printable, title, format)));
    chart.after(element("div", { className: "tools" }, reading, toggle, ...savers), values);
    let at = -1;
    Object.assign(chart, { tabIndex: 0, role: "img", ariaLabel: `${title}. The left and right arrow keys read its values.` });
    chart.addEventListener("keydown", ({ key }) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
      if (step) read(rows[(at = Math.min(Math.max(at + step, 0), rows.length - 1))]);
    });
    return read;
  }

  // A finger is wider than a dot, so a tap reads the nearest.
  function nearest(chart, { clientX, clientY }) {
    const distance = (mark) => {
      const box = mark.getBoundingClientRect();
      return Math.hypot(Math.max(box.left - clientX, clientX - box.right, 0), Math.max(box.top - clientY, clientY - box.bottom, 0));
    };
    const marks = [...chart.querySelectorAll(".role-mark:is(.mark-symbol, .mark-rect) > *")];
    return marks.sort((one, other) => distance(one) - distance(other))[0]?.__data__.datum;
  }

  // Only the page on view is drawn, so that a report of many players opens at once.
  Report.draw = async () => {
    const [{ specs, drawn }, theme] = [await figures, dark.matches ? "dark" : "light"];
    const stale = [...document.querySelectorAll(".page:not([hidden]) .chart")].filter((chart) => chart.dataset.look !== `${chart.clientWidth} ${theme}`);
    await Promise.all(stale.map((chart) => {
      const { spec, height, rows: lists } = drawn[chart.dataset.figure];
      const rows = lists.map((row) => Object.fromEntries(row.map((cell, place) => [FIELDS[place], cell])));
      if (!chart.dataset.look) {
        const read = equip(chart, rows, specification(specs[spec], rows, 640, height, "light"));
        chart.addEventListener("click", (event) => [nearest(chart, event)].filter(Boolean).forEach(read));
      }
      chart.dataset.look = `${chart.clientWidth} ${theme}`;
      return vegaEmbed(chart, specification(specs[spec], rows, chart.clientWidth, height, theme), { mode: "vega-lite", renderer: "svg", actions: false, tooltip: { theme } });
    }));
  };

  addEventListener("resize", Report.draw);
  dark.addEventListener("change", Report.draw);
})();
