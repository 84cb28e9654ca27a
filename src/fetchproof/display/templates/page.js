"use strict";

const root = document.documentElement;
const byId = (id) => document.getElementById(id);
root.classList.add("scripted");

// A browser may refuse storage to a file. The page then works without.
function recalled(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(`fetchproof ${name}`));
  } catch {
    return null;
  }
}

function remember(storage, name, value) {
  try {
    window[storage].setItem(`fetchproof ${name}`, JSON.stringify(value));
  } catch {}
}

if (recalled("localStorage", "theme")) root.dataset.theme = recalled("localStorage", "theme");
byId("theme").addEventListener("click", () => {
  const current = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  remember("localStorage", "theme", (root.dataset.theme = current === "dark" ? "light" : "dark"));
});
// A browser leaves a link where it is if it is half in view, or under a table's row names.
addEventListener("focusin", ({ target }) => {
  if (target.matches(".scrolls :focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});
byId("filters").addEventListener("submit", (event) => event.preventDefault());
