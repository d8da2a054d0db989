// Sorts and filters the cohort's table, and switches the theme.
"use strict";
const root = document.documentElement;
const table = document.querySelector(".roster");
const rows = [...table.tBodies[0].rows];
const [search, verdict, shown, theme] = ["search", "verdict", "shown", "theme"].map((id) => document.getElementById(id));
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const isNumber = heading.classList.contains("number");
  const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = isDescending ? "descending" : "ascending";
  const keyed = rows.map((row) => [row.cells[heading.cellIndex].dataset.key, row]);
  const compare = isNumber ? (a, b) => a - b : collator.compare;
  // No grade is not a low grade, so empty cells come last in either direction.
  keyed.sort(([a], [b]) => (a === "") - (b === "") || (isDescending ? compare(b, a) : compare(a, b)));
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function filter() {
  const words = folded(search.value).split(/\s+/);
  for (const row of rows) {
    const text = folded(row.cells[0].textContent + row.querySelector(".prose").textContent);
    row.hidden = !["", row.dataset.verdict].includes(verdict.value) || !words.every((word) => text.includes(word));
  }
  shown.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
}

for (const button of table.tHead.querySelectorAll("button")) {
  button.disabled = false;
  button.addEventListener("click", () => sortBy(button.parentElement));
}
search.addEventListener("input", filter);
verdict.addEventListener("input", filter);
document.getElementById("show-ungraded")?.addEventListener("click", () => {
  [search.value, verdict.value] = ["", "error"];
  filter();
});
theme.ariaPressed = matchMedia("(prefers-color-scheme: dark)").matches;
theme.addEventListener("click", () => {
  theme.ariaPressed = theme.ariaPressed !== "true";
  root.dataset.theme = theme.ariaPressed === "true" ? "dark" : "light";
});
root.classList.add("has-script");
filter();
