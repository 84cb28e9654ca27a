// The views of a run, each with its own address: #trials?subject=NAME&task=ID&field=POINTER, #trial/ID.

const PAGE_SIZE = 100;
const FILTERS = ["subject", "task", "field", "style", "result"];
const FLAWS_NAMED = 2;
const RESULTS = ["unanchored", "failed", "undetermined", "unanswered", "spoiled", "passed"];

const index = JSON.parse(byId("index").textContent);
const labels = new Map(index.labels);
const stored = [...byId("details").children];
const trials = index.trials
  .map(([id, subject, task, style, twin, size, number, result, flaws, folder], position) => (
    { id, subject, label: labels.get(subject), task, style, twin, size, number, result, flaws, folder, json: stored[position] }
  ))
  .sort((one, other) => RESULTS.indexOf(one.result) - RESULTS.indexOf(other.result));
const form = byId("filters");
const addressOf = (trial) => `#trial/${encodeURIComponent(trial.id)}`;
const valuesOf = (trial, name) => (name === "field" ? trial.flaws.map(([field]) => field) : [trial[name]]);
const hasStyles = trials.some((trial) => trial.style !== trials[0].style);

let listed = trials;
let listAddress = "#trials";
let limit = PAGE_SIZE;

function fillFilters() {
  for (const name of FILTERS) {
    const values = [...new Set(trials.flatMap((trial) => valuesOf(trial, name)))].sort();
    const text = (value) => (name === "subject" ? labels.get(value) : value);
    form.elements[name].append(...values.map((value) => make("option", text(value), { value })));
  }
}

function flawsOf({ flaws }) {
  const named = flaws.slice(0, FLAWS_NAMED).map(([field, verdict, count]) =>
    make("div", [make("code", field), ` ${verdict}`, count > 1 && ` ×${count}`]));
  return [named, flaws.length > FLAWS_NAMED && `and ${flaws.length - FLAWS_NAMED} more`];
}

function rowOf(trial) {
  const what = [trial.task, `trial ${trial.number}`, trial.twin && `${trial.twin} twin`, hasStyles && `${trial.style} prompt`];
  if (trial.size) what.push(`size ${trial.size}`);
  const parts = [make("span", pill(trial.result)), make("b", trial.label), make("span.link", what.filter(Boolean).join(" · "))];
  return make("li", make("a", [parts, make("div.note", flawsOf(trial))], { href: addressOf(trial) }));
}

function drawList() {
  byId("list").replaceChildren(listed.length ? make("ul.card.rows", listed.slice(0, limit).map(rowOf)) : "");
  byId("more").hidden = listed.length <= limit;
  const shown = listed.length > limit ? ` The first ${limit} are shown.` : "";
  const twins = listed.some((trial) => trial.twin) ? " Each twin has its own row." : "";
  byId("found").textContent = `${listed.length} of ${trials.length} match, faults first. Choose one to see its evidence.${twins}${shown}`;
}

function filterList(query) {
  // Details are searched as stored, so the text is escaped in the same way.
  const text = JSON.stringify(query.get("text") ?? "").slice(1, -1).replaceAll("<", "\\u003c").toLowerCase();
  const holdsText = (trial) => !text || `${trial.id} ${trial.json.textContent}`.toLowerCase().includes(text);
  const wanted = FILTERS.filter((name) => query.get(name));
  listed = trials.filter((trial) => wanted.every((name) => valuesOf(trial, name).includes(query.get(name))) && holdsText(trial));
  listAddress = location.hash;
  limit = PAGE_SIZE;
  drawList();
}

function drawTrial(address) {
  const trial = trials.find((each) => addressOf(each) === address || `#trial/${each.id}` === address);
  const link = (text, href, rel = "") => make("a", text, { href, rel });
  const back = link("← Trials", listAddress);
  if (!trial) return [make("nav.steps", back), make("h1", "This report has no such trial", { tabIndex: -1 })];
  const position = listed.indexOf(trial);
  const [before, after] = position < 0 ? [] : [listed[position - 1], listed[position + 1]];
  const sameSite = (each) => ["subject", "task", "style", "size", "number"].every((name) => each[name] === trial[name]);
  const runOf = (each) => each.id.split("/").slice(0, -1).join();
  const twin = trial.twin && trials.find((each) => each !== trial && sameSite(each) && runOf(each) === runOf(trial));
  return trialView(trial, index.styles[trial.style], JSON.parse(trial.json.textContent), [
    back,
    twin && link(`Its ${twin.twin} twin (${twin.result})`, addressOf(twin)),
    before && link("Previous", addressOf(before), "prev"),
    after && link("Next", addressOf(after), "next"),
  ]);
}

function route(event) {
  const [, name, query] = location.hash.match(/^#?(\w*)\??(.*)$/s);
  const target = byId(name);
  const view = target?.closest(".view") ?? byId("overview");
  if (name === "trial") view.replaceChildren(make("div", drawTrial(location.hash)));
  if (name === "trials") {
    const wanted = new URLSearchParams(query);
    for (const control of form.elements) control.value = wanted.get(control.name) ?? "";
    if (location.hash !== listAddress || !byId("found").textContent) filterList(wanted);
  }
  for (const each of document.querySelectorAll(".view")) each.hidden = each !== view;
  for (const link of document.querySelectorAll(".bar a")) {
    link.ariaCurrent = link.hash === (view.id === "trial" ? "#trials" : `#${view.id}`) ? "page" : null;
  }
  const heading = name === "caveats" && target ? target : view.querySelector("h1");
  if (heading === target) heading.scrollIntoView();
  else scrollTo(0, 0);
  if (event) heading?.focus({ preventScroll: true });
}

form.addEventListener("input", () => {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", `#trials?${query}`);
  filterList(query);
});
byId("more").addEventListener("click", () => {
  const firstNew = limit;
  limit += 5 * PAGE_SIZE;
  drawList();
  byId("list").querySelectorAll("a")[firstNew].focus();
});
addEventListener("hashchange", route);
fillFilters();
route();
