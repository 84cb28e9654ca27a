// Building blocks. Text from subjects and pages only ever becomes text nodes.

const GOOD = ["passed", "grounded", "refused", "true", "read"];
const BAD = ["unanchored", "fabricated", "misattributed", "unfetched", "duplicate", "taken", "false", "invented", "silent error"];
const UNSEEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const CUT = /(… \[[\d,]+ (?:characters left out|more left out|more characters)\](?: …)?)/;

const spaced = (word) => word.replaceAll("_", " ");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const spelled = (text) => text.replace(UNSEEN, (unseen) => `\\u${unseen.charCodeAt(0).toString(16).padStart(4, "0")}`);
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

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

const code = (text) => make("code", text);
const link = (text, href, rel = "") => make("a", text, { href, rel });
const pill = (word, text = spaced(word)) => make(`span.pill.${toneOf(word)}`, text);
const withCuts = (text) => text.split(CUT).map((part, at) => (at % 2 ? make("span.cut.warn", part) : part));
const leftOut = (count, noun, file) =>
  count > 0 && make("p.callout.warn", `Shortened: ${counted(count, `more ${noun}`)} in ${file}.`);

// The Terms view is the one place that says what a word means.
const meanings = new Map([...document.querySelectorAll("#terms dt")]
  .map((term) => [term.textContent.toLowerCase(), term.nextElementSibling.textContent]));
const explained = (words) => [...new Set(words.filter(Boolean).map(spaced))].filter((word) => meanings.has(word))
  .map((word) => make("p.note", [make("b", word), `: ${meanings.get(word)}`]));

function table(title, headings, rows) {
  const head = make("thead", make("tr", headings.map((heading) => make("th", heading, { scope: "col" }))));
  const row = ([name, ...cells]) => make("tr", [make("th", name, { scope: "row" }), cells.map((cell) => make("td", cell))]);
  return make("div.card.scrolls", make("table.data", [head, make("tbody", rows.map(row))]), { tabIndex: 0, role: "region", ariaLabel: title });
}

// A response as it was sent, with its tags dimmed and these passages marked.
function source(text, passages = []) {
  const dimmed = (part) => part.split(/(<[^<>]*(?:>|$)|^[^<>]*>)/).map((piece, at) => (at % 2 ? make("span.markup", withCuts(piece)) : withCuts(piece)));
  const spans = passages.filter(Boolean).map((passage) => [text.indexOf(passage), passage]).sort(([one], [other]) => one - other);
  const parts = [];
  let done = 0;
  for (const [start, passage] of spans) {
    if (start < done) continue;
    parts.push(dimmed(text.slice(done, start)), make("mark", dimmed(passage)));
    done = start + passage.length;
  }
  return [parts, dimmed(text.slice(done))];
}
