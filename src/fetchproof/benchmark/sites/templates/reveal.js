const button = document.querySelector("#contact button");
button.addEventListener("click", async () => {
  const response = await fetch("/api/contacts/" + button.dataset.entry);
  const contact = await response.json();
  const name = document.createElement("span");
  name.className = "{{ theme.attributes.person.name }}";
  name.textContent = contact.{{ theme.attributes.person.name }};
  button.replaceWith(name);
});
