/* What buttons do. A tab's script adds its own with `Object.assign(Actions, {...})`. */

const Actions = {
  export: ({ of }) => Panels.request("export", of),
  dismiss: (_, button) => Panels.cancel(button.closest("[data-panel]").dataset.panel),
  reveal: () => Chosen.card().scrollIntoView({ block: "end", behavior: "smooth" }),
  keys: () => Keys.toggleHelp(),

  theme() {
    View.change({ theme: View.now.theme === "dark" ? "light" : "dark" });
    localStorage.setItem("theme", View.now.theme);
  },

  async link(_, button) {
    try {
      await navigator.clipboard.writeText(Link.of(View.now));
      button.toggleAttribute("data-copied", true);
      setTimeout(() => button.removeAttribute("data-copied"), 1500);
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP off loopback.
      prompt("Copy this link:", Link.of(View.now));
    }
  },

  /* On the page a card names its figure, and some axes go without saying. A file needs both. */
  picture({ of, format }) {
    const plot = Graphs.plot(of);
    const card = plot.closest("[data-panel]");
    if (!["done", "partial"].includes(card.dataset.state)) {
      const message = "That figure is not ready for this view yet, so it was not saved.";
      return Panels.mark("export", { state: "error", message });
    }
    const layout = structuredClone(plot.layout);
    const line = 2.6 * layout.template.layout.font.size;
    const heading = element("p", card.querySelector("h2").textContent).innerHTML;
    layout.title = { text: heading.replaceAll("$", "&#36;"), x: 0.01, y: 1, yanchor: "top", pad: { t: 8 } };
    layout.margin.t += line;
    for (const [axis, text] of Object.entries(layout.meta?.titles ?? {})) {
      Object.assign((layout[axis] ??= {}), { title: { text }, automargin: true });
    }
    const size = { width: Math.max(plot.clientWidth, 560), height: Math.max(plot.clientHeight, 360) + line };
    const scale = format === "png" ? 3 : 1;
    const figure = { data: plot.data, layout };
    Plotly.downloadImage(figure, { ...size, format, scale, filename: `corrset-${of}` });
  },
};

document.addEventListener("click", ({ target }) => {
  for (const popup of document.querySelectorAll(".popup[open]")) {
    // A list of chips stays open, so that several can be taken back in a row.
    if (!popup.contains(target) || target.closest(".menu-row button")) popup.open = false;
  }
  const button = target.closest("[data-set], [data-toggle], [data-action]");
  const { set, toggle, action } = button?.dataset ?? {};
  if (set) View.change(JSON.parse(set));
  if (toggle) View.change({ [toggle]: !View.get(toggle) });
  if (action) Actions[action](button.dataset, button);
});
