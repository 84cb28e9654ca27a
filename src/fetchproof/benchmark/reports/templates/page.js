"use strict";

const root = document.documentElement;
const byId = (id) => document.getElementById(id);
root.classList.add("scripted");

byId("theme").addEventListener("click", () => {
  const current = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = current === "dark" ? "light" : "dark";
});
byId("filters").addEventListener("submit", (event) => event.preventDefault());
