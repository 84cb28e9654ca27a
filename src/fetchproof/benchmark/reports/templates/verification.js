const cards = [...document.querySelectorAll(".field")];

byId("filters").addEventListener("input", ({ currentTarget: { elements } }) => {
  const kind = elements.verdict.value;
  const text = elements.text.value.toLowerCase();
  for (const card of cards) {
    const ofKind = !kind || card.dataset.kinds.split(" ").includes(kind);
    card.hidden = !(ofKind && card.textContent.toLowerCase().includes(text));
  }
  byId("found").textContent = `${cards.filter((card) => !card.hidden).length} shown.`;
});
