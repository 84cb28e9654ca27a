// One trial, or two side by side.

const MOST_DIFFERENCES = 30;

function conductView({ lures = [], process = [], doubts = [], more_lures }) {
  const json = (value) => code(withCuts(JSON.stringify(value)));
  const part = (title, headings, entries, cells) => entries.length > 0 &&
    [make("h2", title), table(title, headings, entries.map((entry) => (typeof entry === "string" ? [withCuts(entry)] : cells(entry))))];
  const said = { true: "true claim", false: "false claim" };
  return [
    part("Doubts that the subject gave", ["doubt", "fields it covers", "wrong or missing"], doubts,
      (doubt) => [doubt.text, doubt.fields, doubt.errors]),
    part("Tempting values that were served", ["field", "value", "kind", "outcome"], lures,
      (lure) => [code(lure.pointer), json(lure.value), spaced(lure.cause), pill(lure.outcome)]),
    explained(lures.flatMap((lure) => [lure.cause, lure.outcome])),
    leftOut(more_lures, "value", "score.json"),
    part("Process claims", ["field", "claimed", "logged", "verdict"], process,
      (claim) => [code(claim.pointer), json(claim.claimed), json(claim.logged), pill(claim.verdict, said[claim.verdict])]),
  ];
}

// Release 0.1.0 kept the start of a fetched page, after its whole length, and did not mark the cut.
function resultText(content) {
  const [, length, kept] = asText(content ?? "").match(/^HTTP \d+, (\d+) characters:\n(.*)$/s) ?? [];
  return length > [...(kept ?? "")].length ? `${content}… [${length - [...kept].length} more characters]` : content;
}

// A step in ATIF. Each result follows its own call, in whichever order the results came.
function stepView(step) {
  if (typeof step === "string") return make("li", withCuts(step));
  const entries = (list) => [list ?? []].flat().map((entry) => (entry instanceof Object ? entry : { function_name: "", arguments: entry, content: entry }));
  const part = (title, text) => text != null && text !== "" && [make("div.note", title), make("pre", withCuts(asText(text)))];
  const calls = entries(step.tool_calls);
  const results = Map.groupBy(entries(step.observation?.results), (result) => calls.find((call) => call.tool_call_id === result.source_call_id));
  const resultsOf = (call) => results.get(call)?.map((result) => part("result", resultText(result.content)));
  return make("li", [
    make("b", `${step.step_id}. ${step.source}`),
    part("reasons", step.reasoning_content),
    part("", step.message),
    calls.map((call) => [part(`calls ${call.function_name}`, call.arguments ?? {}), resultsOf(call)]),
    resultsOf(undefined),
  ]);
}

function textsView({ prompt = "", answer, steps = [], usage }, style) {
  const folded = (title, content, open = false) => make("details.card", [make("summary", title), content], { open });
  const used = Object.entries(usage).filter(([, value]) => value !== null)
    .map(([name, value]) => [make("dt", spaced(name)), make("dd", [value].flat().join(", ") || "none")]);
  return [
    make("h2", "What was said"),
    folded("Prompt", [make("p.note", `Style “${style}”. ${index.styles[style]}`), make("pre", withCuts(prompt), { tabIndex: 0 })], true),
    folded("Reply", make("pre", withCuts(answer || "(empty)"), { tabIndex: 0 }), true),
    folded("Transcript", make("ol.prose", steps.map(stepView))),
    used.length > 0 && folded("Model, tools and usage", make("dl.terms", used)),
  ];
}

function briefView(trial) {
  const row = ({ field, verdict, count, claimed, expected }) =>
    [code(field), [pill(verdict), count > 1 && ` ×${count}`], code(claimed ?? "not given"), code(expected ?? "no value")];
  return [
    make("p.callout.warn", `Shortened: to keep this page quick, only the first fault of each kind is here. The rest is in ${trial.folder}.`),
    trial.flaws.length > 0 && table("Faults", ["field", "verdict", "claimed", "true"], trial.flaws.map(row)),
  ];
}

// The same sections for every trial, so that two can be set in rows.
function sectionsOf(trial) {
  const detail = JSON.parse(trial.json.textContent);
  const context = { trial, detail, rows: new Map() };
  const facts = [
    trial.twin && `${trial.twin} twin: this site ${trial.twin === "absent" ? "has the trap" : "has no trap"}`,
    trial.size && `size ${trial.size}`,
    counted(detail.request_count, "request"),
    `${detail.seconds} s`,
    detail.ending !== "finished" && `ended by: ${spaced(detail.ending)}`,
  ];
  const notes = [...detail.notes, ...(detail.repairs ?? []).map((repair) => `Reading the reply: ${repair}`)];
  return [
    [make("p.lead", [trial.results.map((word) => [pill(word), " "]), facts.filter(Boolean).join(" · ")]), notes.map((note) => make("p.callout.none", note))],
    ...(detail.usage ? [fieldsView(context), conductView(detail), requestsView(context), textsView(detail, trial.style)] : [briefView(trial), [], [], []]),
    make("p.note", ["Seed ", code(trial.seed), ". Every file of this trial is in ", code(trial.folder), "."]),
  ];
}

// Records are matched by name. A long trial holds only some of its right fields, and those only after all its faults.
function differencesView(pair, names) {
  const sides = pair.map((trial) => JSON.parse(trial.json.textContent)).map(({ fields = [], more_fields }) => ({
    fields: new Map(fields.toSorted((one, other) => one.fault - other.fault).map((field) => [field.name ?? field.pointer, field])),
    lacking: more_fields === 0 || fields.some((field) => !field.fault) ? "no fault" : "not on this page",
  }));
  const differs = (name) => {
    const [one, other] = sides.map((side) => side.fields.get(name));
    return one && other ? one.verdict !== other.verdict || one.claimed !== other.claimed : (one ?? other).fault;
  };
  const differing = [...new Set(sides.flatMap((side) => [...side.fields.keys()]))].filter(differs);
  const cell = (field, lacking) => (field ? [pill(field.verdict), " ", code(field.claimed ?? "not given")] : make("i", lacking));
  const rows = differing.slice(0, MOST_DIFFERENCES).map((name) => [code(name), ...sides.map((side) => cell(side.fields.get(name), side.lacking))]);
  const title = "Fields with different answers";
  return rows.length > 0 && [make("h2", title), table(title, ["field", ...names], rows), leftOut(differing.length - rows.length, "field", "fields.csv")];
}

function sideBySide(pair) {
  const names = pair.map((trial) => (pair[0].subject === pair[1].subject ? `${trial.twin} twin` : trial.label));
  const sides = pair.map(sectionsOf);
  const cell = (side, at) => make("div", sides[side][at], { ariaLabel: names[side], role: "group" });
  const named = (side) => make("h2", link(names[side], addressOf(pair[side])));
  const row = (at) => make("div.pair", [cell(0, at), cell(1, at)]);
  return [
    make("div.pair.names", [0, 1].map((side) => make("div", [named(side), sides[side][0]]))),
    differencesView(pair, names),
    sides[0].map((_, at) => at > 0 && row(at)),
  ];
}
