// Each heading of a sortable table is a button. A cell sorts by its first number or else its text; blanks go last,
// after the figures of players with only a handful of hands.
// A long table shows its first rows until more are asked for.
for (const table of document.querySelectorAll("table.sortable")) {
  const rows = table.tBodies[0].rows.length;
  if (rows > 15) {
    const more = Object.assign(document.createElement("button"), { className: "more", textContent: `Show all ${rows}` });
    table.classList.add("folded");
    table.after(more);
    more.addEventListener("click", () => {
      const folded = table.classList.toggle("folded");
      more.textContent = folded ? `Show all ${rows}` : "Show fewer";
      if (folded) more.scrollIntoView({ block: "nearest" });
    });
  }
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    const byText = column === 0 || heading.classList.contains("text");

    function key(row) {
      const cell = row.cells[column];
      const text = (cell.querySelector("b") ?? cell).textContent.trim();
      return byText ? text : parseFloat(text.replaceAll(",", ""));
    }

    button.addEventListener("click", () => {
      const rising = heading.ariaSort ? heading.ariaSort === "descending" : byText;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = rising ? "ascending" : "descending";
      const keyed = [...table.tBodies[0].rows].map((row) => [key(row), row]);
      const order = (a, b) => (byText ? a.localeCompare(b, "en", { numeric: true }) : a - b) * (rising ? 1 : -1);
      const minor = (row) => !byText && "minor" in row.dataset;
      keyed.sort(([a, one], [b, other]) => Number.isNaN(a) - Number.isNaN(b) || minor(one) - minor(other) || order(a, b) || 0);
      table.tBodies[0].append(...keyed.map(([, row]) => row));
    });
  });
}
