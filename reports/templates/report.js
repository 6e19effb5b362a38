// A report's pages. One is on view at a time, by the address's fragment.
"use strict";
const Report = (() => {
  const pages = [...document.querySelectorAll(".page")];
  const openers = {};
  const site = document.title;

  function unpack(id) {
    const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (char) => char.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  // Each entry of the history keeps how far its page was scrolled.
  const remember = () => history.replaceState({ scrolled: scrollY }, "");

  // A fragment is a page's id, or that of something in a page, or an opener's name and its numbers: `replay-HAND-STEP`.
  async function show(event) {
    const [name, ...numbers] = location.hash.slice(1).split("-");
    const target = document.getElementById(openers[name] ? name : location.hash.slice(1));
    const [current, scrolled] = [target?.closest(".page") ?? pages[0], history.state?.scrolled];
    for (const page of pages) page.hidden = page !== current;
    for (const link of document.querySelectorAll("header a")) {
      link.ariaCurrent = link.hash === `#${current.dataset.under ?? current.id}` ? "page" : null;
    }
    await openers[name]?.(...numbers.map(Number));
    const title = current.querySelector("h1");
    const heading = current.contains(target) && target !== current ? target : title;
    document.title = [title.textContent, title.dataset.title, site].filter(Boolean).join(" \u00b7 ");
    heading.tabIndex = -1;
    if (event) heading.focus({ preventScroll: true });
    const place = () => (scrolled === undefined && heading === target ? heading.scrollIntoView() : scrollTo(0, scrolled ?? 0));
    place();
    const placed = scrollY;
    await Report.draw();
    if (!current.hidden && (scrolled ?? placed) > 0 && Math.abs(scrollY - placed) < innerHeight) place();
  }

  function start() {
    let resting;
    history.scrollRestoration = "manual";
    addEventListener("hashchange", (event) => (clearTimeout(resting), show(event)));
    addEventListener("click", remember, true);
    addEventListener("scroll", () => (clearTimeout(resting), (resting = setTimeout(remember, 300))));
    show();
  }

  return { start, unpack, openers, draw: () => {} };
})();
