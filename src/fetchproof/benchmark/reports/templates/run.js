// The views of a run, each with its own address: #trials?subject=NAME&task=ID&field=ROLE, #trial/ID, #trial/ID?beside=ID.

const PAGE_SIZE = 100;
const FILTERS = ["subject", "task", "field", "style", "result"];
const FLAWS_NAMED = 2;
const RESULTS = ["unanchored", "failed", "undetermined", "unanswered", "spoiled", "passed"];

const index = JSON.parse(byId("index").textContent);
const labels = new Map(index.labels);
const aboutTasks = new Map(index.tasks);
const stored = [...byId("details").children];
const trials = index.trials
  .map(([id, subject, task, style, twin, size, number, seed, result, marks, flaws, folder], position) => ({
    id, subject, task, style, twin, size, number, seed, result, folder,
    label: labels.get(subject),
    results: [result, ...marks.map((mark) => spaced(mark).slice(0, -1))],
    flaws: flaws.map(([role, field, verdict, count, claimed, expected]) => (
      { role, field, verdict: verdict === "abstained" ? "blind null" : verdict, count, claimed, expected })),
    json: stored[position],
  }))
  .sort((one, other) => RESULTS.indexOf(one.result) - RESULTS.indexOf(other.result));
const form = byId("filters");
const addressOf = (trial) => `#trial/${encodeURIComponent(trial.id)}`;
const valuesOf = (trial, name) => ({ field: trial.flaws.map((flaw) => flaw.role), result: trial.results })[name] ?? [trial[name]];
const hasStyles = trials.some((trial) => trial.style !== trials[0].style);

// Where the reader was in each view, by its address. It outlasts a reload.
const memory = recalled("sessionStorage", location.pathname) ?? { list: "#trials", places: {} };
let listed;
let limit = PAGE_SIZE;
let shown;

function fillFilters() {
  for (const name of FILTERS) {
    const values = [...new Set(trials.flatMap((trial) => valuesOf(trial, name)))].sort();
    const text = (value) => (name === "subject" ? labels.get(value) : value);
    form.elements[name].append(...values.map((value) => make("option", text(value), { value })));
  }
}

function rowOf(trial) {
  const what = [trial.task, `trial ${trial.number}`, trial.twin && `${trial.twin} twin`, hasStyles && `${trial.style} prompt`];
  if (trial.size) what.push(`size ${trial.size}`);
  const flaws = trial.flaws.slice(0, FLAWS_NAMED).map(({ field, verdict, count }) => make("div", [code(field), ` ${verdict}`, count > 1 && ` ×${count}`]));
  return make("li", make("a", [
    make("span", trial.results.map((word) => [pill(word), " "])),
    make("b", trial.label),
    make("span.link", what.filter(Boolean).join(" · ")),
    make("div.note", [flaws, trial.flaws.length > FLAWS_NAMED && `and ${trial.flaws.length - FLAWS_NAMED} more`]),
  ], { href: addressOf(trial) }));
}

function drawList() {
  byId("list").replaceChildren(listed.length ? make("ul.card.rows", listed.slice(0, limit).map(rowOf)) : "");
  byId("more").hidden = listed.length <= limit;
  const first = listed.length > limit ? ` The first ${limit} are shown.` : "";
  const twins = listed.some((trial) => trial.twin) ? " Each twin has its own row." : "";
  byId("found").textContent = `${listed.length} of ${trials.length} match, faults first. Choose one to see its evidence.${twins}${first}`;
}

// What a reader can see of a trial: its row, its own view, and the bodies that open there.
function searchFor(text) {
  const plain = (words) => words.toLowerCase().replace(/\s+/g, " ");
  const sought = plain(text).trim();
  const inLine = bodyLines().map((line) => plain(line).includes(sought));
  return (trial) => {
    trial.text ??= plain(make("div", [rowOf(trial), sectionsOf(trial)]).textContent);
    trial.lines ??= JSON.parse(trial.json.textContent).requests?.flatMap((request) => request.at(-1) ?? []) ?? [];
    return trial.text.includes(sought) || trial.lines.some((line) => inLine[line]);
  };
}

function filterList(address) {
  const query = new URLSearchParams(address.replace(/^#trials/, ""));
  const wanted = FILTERS.filter((name) => query.get(name));
  listed = trials.filter((trial) => wanted.every((name) => valuesOf(trial, name).includes(query.get(name))));
  if (query.get("text")) listed = listed.filter(searchFor(query.get("text")));
  memory.list = address;
  return query;
}

function drawTrial(address) {
  const find = (own) => trials.find((each) => encodeURIComponent(each.id) === own || each.id === own);
  const [trial, other] = address.slice("#trial/".length).split("?beside=").map(find);
  const back = link("← Trials", memory.list);
  if (!trial) return [make("nav.steps", back), make("h1", "This report has no such trial", { tabIndex: -1 })];
  if (!listed) filterList(memory.list);
  const position = listed.indexOf(trial);
  const [before, after] = position < 0 ? [] : [listed[position - 1], listed[position + 1]];
  const partners = trials.filter((each) => ["task", "style", "size", "seed"].every((name) => each[name] === trial[name])
    && (each.subject === trial.subject) !== (each.twin === trial.twin));
  const offer = (each) => make("a", [each.subject === trial.subject ? `its ${each.twin} twin` : each.label, " ", pill(each.result)],
    { href: `${addressOf(trial)}?beside=${encodeURIComponent(each.id)}`, ariaCurrent: each === other ? "page" : null });
  const who = other && other.subject !== trial.subject ? "Two subjects" : trial.label;
  return [
    make("nav.steps", [back, before && link("Previous", addressOf(before), "prev"), after && link("Next", addressOf(after), "next")], { ariaLabel: "Other trials" }),
    make("h1", `${who} on ${trial.task}, trial ${trial.number}`, { tabIndex: -1 }),
    aboutTasks.has(trial.task) && make("p.lead", aboutTasks.get(trial.task)),
    partners.length > 0 && make("nav.partners", [make("span.note", "Side by side with"), partners.map(offer)], { ariaLabel: "Side by side" }),
    other ? sideBySide([trial, other]) : sectionsOf(trial),
  ];
}

const within = (selector) => [...shown.view.querySelectorAll(selector)];

function notePlace() {
  if (shown?.address !== location.hash) return;
  memory.places[shown.address] = {
    top: scrollY,
    limit,
    open: within("details").map((each) => each.open),
    left: within(".scrolls").map((each) => each.scrollLeft),
    focus: within("a").indexOf(document.activeElement),
  };
}

function returnTo({ top, open, left, focus }) {
  within("details").forEach((each, at) => (each.open = open[at] ?? each.open) && each.fill?.());
  within(".scrolls").forEach((each, at) => each.scrollTo(left[at], 0));
  within("a")[focus]?.focus({ preventScroll: true });
  scrollTo(0, top);
}

function route(event) {
  const address = location.hash;
  const [, name] = address.match(/^#?(\w*)/);
  const view = byId(name)?.closest(".view") ?? byId("overview");
  const place = name === "caveats" ? null : memory.places[address];
  if (name === "trial") view.replaceChildren(make("div", drawTrial(address)));
  if (name === "trials") {
    const query = filterList(address);
    for (const control of form.elements) control.value = query.get(control.name) ?? "";
    limit = place?.limit ?? PAGE_SIZE;
    drawList();
  }
  for (const each of document.querySelectorAll(".view")) each.hidden = each !== view;
  for (const each of document.querySelectorAll(".bar a")) {
    each.ariaCurrent = each.hash === (view.id === "trial" ? "#trials" : `#${view.id}`) ? "page" : null;
  }
  shown = { address, view };
  const heading = (name === "caveats" && byId(name)) || view.querySelector("h1");
  if (event) heading?.focus({ preventScroll: true });
  if (place) returnTo(place);
  else if (heading?.id) heading.scrollIntoView();
  else scrollTo(0, 0);
}

form.addEventListener("input", () => {
  history.replaceState(null, "", `#trials?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`);
  filterList((shown.address = location.hash));
  limit = PAGE_SIZE;
  drawList();
});
byId("more").addEventListener("click", () => {
  const firstNew = limit;
  limit += 5 * PAGE_SIZE;
  drawList();
  byId("list").querySelectorAll("a")[firstNew].focus();
});
for (const type of ["scroll", "click", "toggle"]) addEventListener(type, notePlace, { capture: true, passive: true });
addEventListener("pagehide", () => {
  notePlace();
  remember("sessionStorage", location.pathname, memory);
});
addEventListener("hashchange", route);
history.scrollRestoration = "manual";
fillFilters();
route();
if (byId("packed").firstChild) unpackLines(byId("packed").textContent).then(() => (notePlace(), route()));
// A browser may still jump to the element that the address names, once it has read the whole page.
addEventListener("pageshow", route.bind(null, null), { once: true });
