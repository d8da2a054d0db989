// The filtered list of mutants. Only one page of it is ever in the document.

const PAGE_SIZE = 20;
const MAX_PRINTED = 200;

class MutantList {
  constructor(form) {
    this.fields = form.elements;
    this.statusBoxes = [...form.querySelectorAll("[name=status]")];
    for (const field of ["family", "file"]) {
      const names = [...new Set(data.mutants.map((mutant) => mutant[field]))].sort();
      for (const name of names) this.fields[field].add(new Option(name, name));
    }
    form.addEventListener("input", () => this.filter());
    form.addEventListener("submit", (event) => event.preventDefault());
    byId("earlier").addEventListener("click", () => this.turnTo(this.start - PAGE_SIZE));
    byId("later").addEventListener("click", () => this.turnTo(this.start + PAGE_SIZE));
    this.filter();
    this.rows[0]?.expand();
  }

  filter() {
    const statuses = new Set(this.statusBoxes.filter((box) => box.checked).map((box) => box.value));
    const [family, file] = [this.fields.family.value, this.fields.file.value];
    const words = this.fields.words.value.trim().toLowerCase();
    const onlyChanged = this.fields.changed?.checked;
    const mentions = (mutant) => {
      mutant.words ??= [mutant.id, mutant.file, mutant.place, mutant.operator, ...mutant.diff].join("\n").toLowerCase();
      return mutant.words.includes(words) || mutant.killers.some((test) => tests.has(test));
    };
    const tests = new Set(words ? data.texts.filter((text) => text.toLowerCase().includes(words)) : []);
    this.matches = data.mutants.filter(
      (mutant) =>
        statuses.has(mutant.status) &&
        (!family || mutant.family === family) &&
        (!file || mutant.file === file) &&
        (!onlyChanged || mutant.isNew || mutant.nowCaught) &&
        (!words || mentions(mutant)),
    );
    this.draw(0);
  }

  // Clears every filter but the statuses, then sets those given.
  narrow({ family = "", words = "", statuses }) {
    [this.fields.family.value, this.fields.file.value, this.fields.words.value] = [family, "", words];
    if (this.fields.changed) this.fields.changed.checked = false;
    if (statuses) for (const box of this.statusBoxes) box.checked = statuses.includes(box.value);
    this.filter();
  }

  draw(start, size = PAGE_SIZE) {
    const total = this.matches.length;
    this.start = start;
    this.rows = this.matches.slice(start, start + size).map((mutant) => mutantRow(mutant));
    byId("list").replaceChildren(...(total ? this.rows : [element("p", "", "No mutant matches these filters.")]));
    byId("position").textContent = total ? `${count(start + 1)}–${count(start + this.rows.length)} of ${count(total)}` : "";
    byId("earlier").disabled = start === 0;
    byId("later").disabled = start + size >= total;
  }

  turnTo(start) {
    this.draw(start);
    this.rows[0].firstChild.focus();
  }

  reveal(mutant) {
    if (!this.matches.includes(mutant)) {
      this.statusBoxes.find((box) => box.value === mutant.status).checked = true;
      this.narrow({});
    }
    const index = this.matches.indexOf(mutant);
    this.draw(index - (index % PAGE_SIZE));
    const row = this.rows[index % PAGE_SIZE];
    focusRow(row);
    row.scrollIntoView({ block: "start" });
  }

  // The mutant with the keyboard's focus, if any.
  focused() {
    return mutantsById.get(document.activeElement.closest(".mutant")?.dataset.id);
  }

  step(by) {
    const from = this.matches.indexOf(this.focused());
    const index = from < 0 ? this.start : from + by;
    if (!this.matches[index]) return;
    this.draw(index - (index % PAGE_SIZE));
    focusRow(this.rows[index % PAGE_SIZE]);
    history.replaceState(null, "", `#m-${encodeURIComponent(this.matches[index].id)}`);
  }

  // Returns what puts the screen back.
  unfoldForPrint() {
    const [start, open] = [this.start, this.rows.map((row) => row.open)];
    this.draw(0, MAX_PRINTED);
    for (const row of this.rows) row.expand();
    return () => {
      this.draw(start);
      this.rows.forEach((row, index) => open[index] && row.expand());
    };
  }
}
