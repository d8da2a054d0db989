// Links, keys, the theme, copying and printing.

const root = document.documentElement;
root.classList.add("has-script");
const list = byId("filters") && new MutantList(byId("filters"));
const source = byId("code") && new SourceView(byId("file"), byId("code"));

// `#m-ID` is a mutant in the list, and `#s-ID` the same in the source.
function followLink() {
  const [, view, id] = location.hash.match(/^#([ms])-(.+)/) ?? [];
  const mutant = id && data.mutants.find((candidate) => encodeURIComponent(candidate.id) === id);
  if (mutant) (view === "m" ? list : source)?.reveal(mutant);
}
addEventListener("hashchange", followLink);
followLink();

async function copyTest(button) {
  const code = button.nextElementSibling;
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(code.textContent);
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP.
    getSelection().selectAllChildren(code);
    if (!document.execCommand("copy")) outcome = "Selected";
  }
  button.textContent = byId("announcer").textContent = outcome;
  setTimeout(() => ([button.textContent, byId("announcer").textContent] = ["Copy test", ""]), 1500);
}

document.addEventListener("click", (event) => {
  if (event.target.matches(".copy")) copyTest(event.target);
  const link = event.target.closest("a");
  if (!link) return;
  const { file, family, test } = link.dataset;
  if (file) source.show(file);
  else if (family) list.narrow({ family });
  else if (test) list.narrow({ words: test, statuses: ["killed", "timeout"] });
  else if (link.hash === location.hash && /^#[ms]-/.test(link.hash)) {
    event.preventDefault();
    followLink();
  }
});

const KEYS = {
  j: () => list.step(1),
  k: () => list.step(-1),
  s: () => list.focused() && source?.reveal(list.focused()),
  "/": () => list.fields.words.focus(),
};
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input[type=search], select");
  if (!list || isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
});

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches);
const showTheme = () => byId("theme").setAttribute("aria-pressed", isDark());
byId("theme").addEventListener("click", () => {
  root.dataset.theme = isDark() ? "light" : "dark";
  showTheme();
});
prefersDark.addEventListener("change", showTheme);
showTheme();

byId("graph")?.addEventListener("pointerover", (event) => {
  const node = event.target.closest(".node")?.dataset.node;
  for (const link of event.currentTarget.querySelectorAll(".link")) {
    link.classList.toggle("lit", link.dataset.ends.split(" ").includes(node));
  }
});

addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details:not([open], .mutant)")];
  for (const details of folded) details.open = true;
  const restoreList = list?.unfoldForPrint();
  const restore = () => {
    for (const details of folded) details.open = false;
    restoreList?.();
  };
  addEventListener("afterprint", restore, { once: true });
});
