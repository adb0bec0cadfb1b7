// Search. The index is a script, since a page opened from a folder may not fetch.
{
  const { root, format } = document.body.dataset;
  const dialog = document.getElementById("uiSearch");
  const input = dialog.querySelector("input");
  const results = document.getElementById("uiResults");
  const found = document.getElementById("uiFound");
  const SHOWN = 40;
  const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/[_.\s-]+/g, " ");
  let entries, script, selected;

  const open = () => {
    dialog.showModal();
    input.select();
    script ??= document.head.appendChild(Object.assign(document.createElement("script"), {
      src: `${root}assets/search-index.js`,
      onload() {
        entries = searchIndex.map((entry) => ({ ...entry, name: ` ${fold(entry.title)} `, words: fold(`${entry.group} ${entry.text}`) }));
        show();
      },
    }));
  };

  const score = (entry, query, words) => {
    let total = entry.name === ` ${query} ` ? 30 : entry.name.endsWith(` ${query} `) ? 10 : 0;
    for (const word of words) {
      const worth = entry.name.includes(` ${word} `) ? 12 : entry.name.includes(` ${word}`) ? 9 : entry.name.includes(word) ? 5 : entry.words.includes(word) ? 1 : 0;
      if (!worth) return 0;
      total += worth;
    }
    return total + (entry.group === format ? 8 : 0) + (["page", "record"].includes(entry.kind) ? 4 : 0) + 1 / entry.name.length;
  };

  const part = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  const row = (entry, index, word) => {
    const link = Object.assign(document.createElement("a"), { href: root + entry.href, id: `uiResult${index}`, role: "option", tabIndex: -1 });
    const at = entry.text.toLowerCase().indexOf(word);
    const from = at < 60 ? 0 : entry.text.lastIndexOf(" ", at - 30) + 1;
    const excerpt = (from ? "…" : "") + entry.text.slice(from, from + 160);
    link.append(part("b", entry.title), part("small", `${entry.group} · ${entry.kind}`), part("span", excerpt));
    return link;
  };

  const select = (index) => {
    const rows = [...results.children];
    selected = rows.at(index % rows.length);
    for (const other of rows) other.ariaSelected = other === selected;
    input.setAttribute("aria-activedescendant", selected?.id ?? "");
    selected?.scrollIntoView({ block: "nearest" });
  };

  const show = () => {
    if (!entries) return;
    const query = fold(input.value).trim();
    const words = query.split(" ");
    const scored = query ? entries.map((entry) => [score(entry, query, words), entry]) : [];
    const hits = scored.filter(([worth]) => worth).sort(([a], [b]) => b - a);
    results.replaceChildren(...hits.slice(0, SHOWN).map(([, entry], index) => row(entry, index, words[0])));
    results.hidden = !hits.length;
    input.ariaExpanded = hits.length > 0;
    found.textContent = !query ? "Type a name, an offset such as 0x4C, or any words."
      : hits.length > SHOWN ? `The first ${SHOWN} of ${hits.length} results`
      : `${hits.length || "No"} result${hits.length === 1 ? "" : "s"}`;
    select(0);
  };

  document.getElementById("uiOpenSearch").onclick = open;
  input.oninput = show;
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) select([...results.children].indexOf(selected) + step);
    else if (event.key === "Enter") selected?.click();
    else return;
    event.preventDefault();
  };
  dialog.onclick = ({ target }) => (target === dialog || target.closest("a")) && dialog.close();
  addEventListener("keydown", (event) => {
    const wanted = event.key === "/" || (event.key === "k" && (event.ctrlKey || event.metaKey));
    if (!wanted || dialog.open) return;
    event.preventDefault();
    open();
  });
}
