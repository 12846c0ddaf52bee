// Narrows a list of event types, and fetches the names that fit a field, as the user types.
const PAUSE_MILLISECONDS = 150;

function narrow(field) {
  const picker = field.closest(".picker");
  const words = field.value.toLowerCase().split(/\s+/);
  for (const choice of picker.querySelectorAll(".picker-choice")) {
    choice.hidden = !words.every((word) => choice.textContent.toLowerCase().includes(word));
  }
  picker.querySelector(".picker-none").hidden = picker.querySelector(".picker-choice:not([hidden])") !== null;
}

async function suggest(field) {
  const typed = field.value;
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  if (field.value !== typed) return;
  const url = `${field.list.dataset.url}&q=${encodeURIComponent(typed)}`;
  const options = await fetch(url).then((response) => response.text(), () => "");
  if (field.value !== typed) return;
  field.list.replaceChildren(...new DOMParser().parseFromString(options, "text/html").querySelectorAll("body > option"));
}

for (const name of ["input", "focusin"]) {
  addEventListener(name, ({ target }) => {
    if (target.matches("[data-narrows]")) narrow(target);
    else if (target.list?.dataset.url) suggest(target);
  });
}

// Enter in the list's search box would save the form.
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-narrows]")) event.preventDefault();
});
