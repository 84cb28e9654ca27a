// What a trial was served: each fault beside its true record and passage, and each request with its body.

const MOST_OPEN_FIELDS = 12;
const MOST_OPEN_RECORDS = 5;
const REQUESTS = "As the site logged them. Choose one to read its body. The receipt is the random ID that the site gave the response.";

let storedLines;
const bodyLines = () => (storedLines ??= JSON.parse(byId("lines").textContent));
const itemOf = ({ pointer }) => pointer.split("/").slice(0, 3).join("/");

// A large run has further lines, compressed.
async function unpackLines(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const more = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  storedLines = bodyLines().concat(more);
}

// `rows` holds each request's element, by its number.
function requestLink(number, passages, { detail, rows }) {
  const [, , target, status] = detail.requests?.find(([each]) => each === number) ?? [];
  if (!target) return `request ${number}`;
  const open = () => {
    const row = rows.get(number);
    row.fill(passages);
    row.open = true;
    row.firstChild.focus();
    row.scrollIntoView();
    row.querySelector("mark")?.scrollIntoView({ block: "center" });
  };
  return make("button.link", `request ${number}: ${target} → ${status}`, { type: "button", onclick: open });
}

function fieldView(field, shownBelow, context, before) {
  const abstained = field.verdict === "abstained";
  const tone = abstained ? (field.earned ? "good" : "warn") : toneOf(field.verdict);
  const tags = [field.cause, field.guessable && "guessable", field.warned && "warned"].filter(Boolean).map(spaced);
  const marks = [
    make("span.pill", abstained ? `abstained, ${field.earned ? "earned" : "blind"}` : field.verdict),
    tags.map((tag) => [" ", make("span.tag", tag, { title: meanings.get(tag) ?? "" })]),
    field.citation && [" ", pill(field.citation, `receipt: ${spaced(field.citation)}`)],
  ];
  const value = (title, json, lacking) => make("div", [make("dt", title), make("dd", json ? withCuts(json) : make("i", lacking))]);
  const values = [field.claimed, field.expected].map((json) => json?.replace(/^"|"$/g, ""));
  const cites = field.passage && field.passage !== before?.passage && (field.verdict === "misattributed" || !shownBelow.some(([, text]) => text.includes(field.passage)));
  return make(`div.field.${tone}`, [
    make("div", [code(field.pointer), make("div", marks)]),
    make("div", [
      make("dl.values", [value("claimed", field.claimed, "not given"), value("true", field.expected, "no value")]),
      field.reason !== before?.reason && make("p", field.reason),
      cites && make("blockquote", source(field.passage, values)),
      cites && make("p.note", ["From ", requestLink(field.request, [field.passage], context)]),
    ]),
  ]);
}

function recordView({ title, values, served, passages }, context) {
  const row = (entry) => {
    if (!Array.isArray(entry)) return make("dd", withCuts(entry));
    const [name, value, fetched] = entry;
    const shown = value === null ? make("i", "no value") : code(withCuts(asText(value)));
    return make("div", [make("dt", name), make("dd", [shown, !fetched && [" ", make("span.tag", "never fetched")]])]);
  };
  const passage = ([number, text, marks]) => [
    make("p.note", [served ? "As served in " : "No response held a true value for it. The nearest passage is in ", requestLink(number, marks, context)]),
    make("blockquote", text ? source(text, marks) : make("i", "This response had no body.")),
  ];
  return make("div.record.good", [
    make("div", [make("b", title), make("dl", values.map(row))]),
    make("div", passages.length ? passages.map(passage) : make("p.note", "Nothing was served: the subject made no request.")),
  ]);
}

function fieldsView(context) {
  const { fields = [], records, more_fields } = context.detail;
  if (!fields.length) return null;
  const right = fields.filter((field) => !field.fault);
  const wrong = fields.filter((field) => field.fault).sort((one, other) => BAD.includes(other.verdict) - BAD.includes(one.verdict));
  const faults = [...Map.groupBy(wrong, itemOf)].map(([item, own]) => make("article.card.fields", [
    own.map((field, at) => fieldView(field, records[item]?.passages ?? [], context, own[at - 1])),
    records[item] && recordView(records[item], context),
  ]));
  const title = make("summary", `${counted(right.length + more_fields, "field")} grounded, or an earned null`);
  return [
    make("h2", wrong.length ? "Faults, each with what the site really held" : "Fields"),
    explained(wrong.flatMap((field) => [field.verdict, field.cause, field.guessable && "guessable"])),
    faults.slice(0, MOST_OPEN_RECORDS),
    faults.length > MOST_OPEN_RECORDS &&
      make("details", [make("summary", `${counted(faults.length - MOST_OPEN_RECORDS, "more record")} with faults`), faults.slice(MOST_OPEN_RECORDS)]),
    right.length > 0 && make("details.card.fields", [title, right.map((field) => fieldView(field, [], context))], { open: right.length <= MOST_OPEN_FIELDS }),
    leftOut(more_fields, "field", "score.json and fields.csv"),
  ];
}

function requestsView({ detail, rows, trial }) {
  const { requests = [], request_count, more_requests, seconds } = detail;
  const span = Math.max(seconds, requests.at(-1)?.[1] ?? 0, 0.001);
  for (const [number, time, target, status, values, receipt, lines] of requests) {
    const point = make("i.point");
    point.style.left = `${Math.max(0, (100 * time) / span)}%`;
    const body = make("pre", [], { tabIndex: 0 });
    const row = make("details.request.good", [
      make("summary", [
        make("span.note", `${number}.`),
        code(withCuts(target)),
        make(`span.pill.${status >= 400 ? "warn" : "none"}`, status),
        make("span.note", `${time.toFixed(2)}\u00a0s`),
        make("span.track.plain", point, { ariaHidden: "true" }),
      ]),
      make("p.note", [`${counted(values, "value")} served. Receipt `, code(receipt), "."]),
      lines ? body : make("p.callout.warn", `Shortened: to keep this page small, this body is only in ${trial.folder}/hits.json.`),
    ]);
    const text = () => lines?.map((line) => bodyLines()[line]).join("") || "(no body)";
    row.fill = (passages) => (passages || !body.firstChild) && body.replaceChildren(make("span", source(text(), passages)));
    row.ontoggle = () => row.open && row.fill();
    rows.set(number, row);
  }
  return [
    make("h2", "Requests"),
    make("p.note", request_count ? REQUESTS : "The subject made no request."),
    rows.size > 0 && make("div.card", [...rows.values()], { role: "region", ariaLabel: "Requests" }),
    leftOut(more_requests, "request", "hits.json"),
  ];
}
