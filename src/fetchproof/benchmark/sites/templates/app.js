const ENDPOINT = "{{ endpoint }}";
const COLUMNS = [
{% for role in roles %}
  ["{{ theme.attributes[role].name }}", "{{ theme.attributes[role].label }}"],
{% endfor %}
];

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function written(value) {
  if (typeof value !== "number") return value;
  return "{{ look.currency if theme.attributes.amount.money }}" + value.toLocaleString("en", { minimumFractionDigits: {{ theme.attributes.amount.decimals }} });
}

async function start(app) {
  const { items } = await (await fetch(ENDPOINT)).json();
  add(app, "h1", "", "{{ side.title }}");
  add(app, "p", "count", `Showing all ${items.length}`);
  const table = add(app, "table", "results");
  const head = add(add(table, "thead"), "tr");
  for (const [, label] of COLUMNS) add(head, "th", "", label);
  const body = add(table, "tbody");
  for (const item of items) {
    const row = add(body, "tr", "entry");
    for (const [key] of COLUMNS) add(add(row, "td"), "span", key, written(item[key]));
  }
  app.removeAttribute("aria-busy");
}

start(document.getElementById("app"));
