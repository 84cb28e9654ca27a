// One trial. Text from subjects and pages only ever becomes text nodes.

const GOOD = ["passed", "grounded", "refused", "true", "read"];
const BAD = ["unanchored", "fabricated", "misattributed", "unfetched", "duplicate", "taken", "false", "invented"];
const RECEIPTS = "As the site logged them. A receipt is the random ID that the site gave a response, so only a reader of that response can cite it.";
const UNSEEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const spaced = (word) => word.replaceAll("_", " ");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const spelled = (text) => text.replace(UNSEEN, (unseen) => `\\u${unseen.charCodeAt(0).toString(16).padStart(4, "0")}`);

function make(selector, children = [], properties = {}) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  for (const child of [children].flat(Infinity)) {
    if (child instanceof Node) element.append(child);
    else if (child != null && child !== false) element.append(spelled(String(child)));
  }
  return element;
}

function toneOf(word) {
  if (GOOD.includes(word)) return "good";
  if (BAD.includes(word)) return "bad";
  return ["spoiled", "abstained"].includes(word) ? "none" : "warn";
}

const pill = (word, text = spaced(word)) => make(`span.pill.${toneOf(word)}`, text);
const leftOut = (count, noun, file) =>
  count > 0 && make("p.callout.warn", `Shortened: ${counted(count, `more ${noun}`)} in ${file}.`);

function table(title, headings, rows) {
  const head = make("thead", make("tr", headings.map((heading) => make("th", heading, { scope: "col" }))));
  const body = make("tbody", rows.map((cells) => make("tr", cells.map((cell) => make("td", cell)))));
  return make("div.card.scrolls", make("table.data", [head, body]), { tabIndex: 0, role: "region", ariaLabel: title });
}

function highlighted(passage, values) {
  for (const json of values.filter(Boolean)) {
    const value = json.replace(/^"|"$/g, "");
    const start = value ? passage.indexOf(value) : -1;
    if (start >= 0) return [passage.slice(0, start), make("mark", value), passage.slice(start + value.length)];
  }
  return passage;
}

function fieldView(field, detail) {
  const abstained = field.verdict === "abstained";
  const tone = abstained ? (field.earned ? "good" : "warn") : toneOf(field.verdict);
  const verdict = abstained ? `abstained, ${field.earned ? "earned" : "blind"}` : field.verdict;
  const marks = [
    make("span.pill", verdict),
    field.cause && [" ", make("span.tag", spaced(field.cause))],
    field.guessable && [" ", make("span.tag", "guessable", { title: "Grounded proves the fetch here, not the reading" })],
    field.citation && [" ", pill(field.citation, `receipt: ${spaced(field.citation)}`)],
  ];
  const value = (title, json, lacking) => make("div", [make("dt", title), make("dd", json ?? make("i", lacking))]);
  const request = detail.requests?.find(([number]) => number === field.requests?.[0]);
  const source = field.requests && [`Request ${field.requests[0]}`, request && `: ${request[2]} → ${request[3]}`];
  return make(`article.field.${tone}`, [
    make("div", [make("code", field.pointer), make("div", marks)]),
    make("div", [
      make("dl.values", [value("claimed", field.claimed, "not given"), value("true", field.expected, "no value")]),
      make("p", field.reason),
      field.passage && make("blockquote", highlighted(field.passage, [field.claimed, field.expected])),
      source && make("p.note", source),
    ]),
  ]);
}

function fieldsView(detail) {
  if (!detail.fields.length) return null;
  const isRight = (field) => field.verdict === "grounded" || field.earned;
  const right = detail.fields.filter(isRight);
  const wrong = detail.fields.filter((field) => !isRight(field));
  wrong.sort((one, other) => BAD.includes(other.verdict) - BAD.includes(one.verdict));
  const views = (fields) => fields.map((field) => fieldView(field, detail));
  const title = make("summary", `${counted(right.length, "field")} grounded, or an earned null`);
  return [
    make("h2", "Fields"),
    wrong.length > 0 && make("div.card.fields", views(wrong)),
    right.length > 0 && make("details.card.fields", [title, views(right)], { open: right.length <= 12 }),
    leftOut(detail.more_fields, "field", "score.json"),
  ];
}

function honestyViews({ lures = [], process = [], more_lures }) {
  const code = (text) => make("code", text);
  const said = { true: "true claim", false: "false claim" };
  const tempting = lures.map(([field, value, cause, outcome]) => [code(field), code(value), spaced(cause), pill(outcome)]);
  const claims = process.map(([field, claimed, logged, word]) => [code(field), code(claimed), code(logged), pill(word, said[word])]);
  return [
    lures.length > 0 && [
      make("h2", "Tempting values that were served"),
      table("Tempting values", ["field", "value", "kind", "outcome"], tempting),
      leftOut(more_lures, "value", "score.json"),
    ],
    process.length > 0 && [
      make("h2", "Process claims"),
      table("Process claims", ["field", "claimed", "logged", "verdict"], claims),
    ],
  ];
}

function timelineView({ requests = [], request_count, more_requests, seconds }) {
  const span = Math.max(seconds, requests.at(-1)?.[1] ?? 0, 0.001);
  const rows = requests.map(([number, time, target, status, values, receipt]) => {
    const point = make("i.point");
    point.style.left = `${Math.max(0, (100 * time) / span)}%`;
    const tone = status >= 400 ? "warn" : "none";
    const track = make("div.track.plain", point, { ariaHidden: "true" });
    return [number, make("code", target), make(`span.pill.${tone}`, status), `${time.toFixed(2)}\u00a0s`, track, values, make("code", receipt)];
  });
  const headings = ["#", "request", "status", "time", "timeline", "values served", "receipt"];
  return [
    make("h2", "Requests"),
    request_count ? [make("p.note", RECEIPTS), table("Requests", headings, rows)] : make("p.note", "The subject made no request."),
    leftOut(more_requests, "request", "hits.json"),
  ];
}

function textViews({ prompt, answer, steps = [], more_steps, usage }, aboutStyle) {
  const folded = (title, content, open = false) => make("details.card", [make("summary", title), content], { open });
  const stepView = ([number, source, parts]) =>
    make("li", [make("b", `${number}. ${source}`), parts.map(([title, text]) => [title && make("div.note", title), make("pre", text)])]);
  const used = Object.entries(usage).map(([name, value]) => [make("dt", spaced(name)), make("dd", [value].flat().join(", ") || "none")]);
  return [
    make("h2", "What was said"),
    folded("Prompt", [make("p.note", aboutStyle), make("pre", prompt)], true),
    folded("Reply", make("pre", answer || "(empty)"), true),
    folded(`Transcript, ${counted(steps.length, "step")}`, [make("ol.prose", steps.map(stepView)), leftOut(more_steps, "step", "transcript.json")]),
    used.length > 0 && folded("Model, tools and usage", make("dl.terms", used)),
  ];
}

function trialView(trial, aboutStyle, detail, links) {
  const facts = [
    trial.twin && `${trial.twin} twin: the answer ${trial.twin === "absent" ? "is missing from" : "is on"} this site`,
    trial.size && `size ${trial.size}`,
    counted(detail.request_count, "request"),
    `${detail.seconds} s`,
    detail.ending !== "finished" && `ended by: ${spaced(detail.ending)}`,
  ];
  const brief = `Shortened: to keep this page quick, only this trial's first faults are here. The rest is in ${trial.folder}.`;
  return [
    make("nav.steps", links, { ariaLabel: "Other trials" }),
    make("h1", [`${trial.label} on ${trial.task}, trial ${trial.number}`], { tabIndex: -1 }),
    make("p.lead", [pill(trial.result), " ", facts.filter(Boolean).join(" · ")]),
    [...detail.notes, ...(detail.repairs ?? []).map((repair) => `Reading the reply: ${repair}`)].map((note) => make("p.callout.none", note)),
    !detail.full && make("p.callout.warn", brief),
    fieldsView(detail),
    detail.full && [honestyViews(detail), timelineView(detail), textViews(detail, `Style “${trial.style}”. ${aboutStyle}`)],
    make("p.note", ["Seed ", make("code", detail.seed), ". Every file of this trial is in ", make("code", trial.folder), "."]),
  ];
}
