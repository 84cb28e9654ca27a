const PAGE = 20;
const form = byId("filters");
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const groups = [...document.querySelectorAll(".group")].map((element) => ({
  element,
  startsOpen: element.open,
  more: element.querySelector(".more"),
  articles: [...element.querySelectorAll("article")],
}));

// Not the surroundings: they name the neighbours, whose faults these are not.
const texts = new Map();
function textOf(article) {
  if (!texts.has(article)) {
    const parts = [...article.querySelectorAll("h3, .side > b")];
    texts.set(article, folded(parts.map((part) => part.textContent).join(" ")));
  }
  return texts.get(article);
}

function show(group, count) {
  const shown = new Set(group.matching.slice(0, count));
  for (const article of group.articles) if (article.hidden === shown.has(article)) article.hidden = !article.hidden;
  const left = group.matching.length - shown.size;
  group.more.hidden = !left;
  group.more.textContent = `Show more (${left.toLocaleString("en")} left)`;
  group.more.onclick = () => show(group, count + 5 * PAGE);
}

function apply() {
  const { verdict, field, q } = Object.fromEntries(new FormData(form));
  const sought = folded(q.trim());
  const picks = Boolean(sought) || verdict === "sample";
  let total = 0;
  for (const group of groups) {
    const { dataset } = group.element;
    const fits = ["", "sample", dataset.verdict].includes(verdict) && ["", dataset.field].includes(field);
    const isSampled = (article) => verdict !== "sample" || "sample" in article.dataset;
    group.matching = fits ? group.articles.filter((one) => isSampled(one) && (!sought || textOf(one).includes(sought))) : [];
    total += group.matching.length;
    group.element.hidden = !group.matching.length;
    group.element.open = group.startsOpen || picks || Boolean(field || verdict);
    group.element.querySelector(".matching").textContent = picks ? `${group.matching.length.toLocaleString("en")} matching` : "";
    show(group, PAGE);
  }
  const isCut = document.querySelector(".cut") ? ` ${document.querySelector(".bad .cut, .warn .cut") ? "Some faults" : "Some values without a fault"} are not on this page.` : "";
  byId("found").textContent = picks || !total ? `${total ? total.toLocaleString("en") : "None"} found.${isCut}` : "";
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  form.reset();
  for (const name of ["verdict", "field", "q"]) form.elements[name].value = given.get(name) ?? "";
  if (form.elements.field.selectedIndex < 0) form.elements.field.value = "";
  apply();
}

form.addEventListener("input", () => {
  const chosen = [...new FormData(form)].filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
  apply();
});
addEventListener("hashchange", readAddress);
readAddress();
