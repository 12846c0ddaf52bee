// Keeps "Select all", the count and the buttons in step with the rows that are ticked.
const all = (selector) => [...document.querySelectorAll(selector)];

function reflectSelection({ target } = {}) {
  const boxes = all("[name=ids]");
  if (target?.matches?.("[data-select-all]")) for (const box of boxes) box.checked = target.checked;
  const count = boxes.filter((box) => box.checked).length;
  for (const box of all("[data-select-all]")) {
    box.checked = count > 0 && count === boxes.length;
    box.indeterminate = count > 0 && count < boxes.length;
  }
  for (const button of all("[data-needs-selection]")) button.disabled = count === 0;
  for (const note of all("[data-selection-note]")) {
    note.hidden = count === 0;
    note.querySelector("strong").textContent = count;
  }
}
for (const name of ["change", "pageshow", "refreshed"]) addEventListener(name, reflectSelection);
reflectSelection();
