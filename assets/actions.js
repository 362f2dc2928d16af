/* What buttons and keys do. */

const Actions = {
  choose: () => Uploads.choose(),
  extend: ({ of }) => Uploads.choose(of),
  remove: ({ of }) => Uploads.remove(of),
  open: ({ of }) => View.open({ data: of }),
  export: ({ of }) => Panels.repeat("export", of),
  pin: () => Chosen.toggle("pin", View.now.member ?? View.facts.detailed),
  exclude: () => Chosen.toggle("exclude", View.now.member ?? View.facts.detailed),

  theme() {
    View.change({ theme: View.now.theme === "dark" ? "light" : "dark" });
    localStorage.setItem("theme", View.now.theme);
  },

  keys() {
    const dialog = document.getElementById("shortcuts");
    dialog.open ? dialog.close() : dialog.showModal();
  },

  dismiss(_, button) {
    const name = button.closest("[data-panel]").dataset.panel;
    if (name === "open") View.candidate = null;
    if (name === "export") Panels.all.export.detail = null;
    Controls.shown.source = null;
    Panels.mark(name, { state: "done" });
    View.change({});
  },

  async link(_, button) {
    try {
      await navigator.clipboard.writeText(View.link());
      button.toggleAttribute("data-copied", true);
      setTimeout(() => button.removeAttribute("data-copied"), 1500);
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP off loopback.
      prompt("Copy this link:", View.link());
    }
  },

  picture({ of, format }) {
    const plot = Chosen.plot(of);
    const size = { width: plot.clientWidth, height: plot.clientHeight };
    const scale = format === "png" ? 3 : 1;
    Plotly.downloadImage(plot, { ...size, format, scale, filename: `corrset-${of}` });
  },
};

const Keys = {
  ArrowLeft: (event) => Keys.stepK(event.shiftKey ? -10 : -1),
  ArrowRight: (event) => Keys.stepK(event.shiftKey ? 10 : 1),
  "[": () => Keys.stepTheta(-1),
  "]": () => Keys.stepTheta(1),
  ArrowDown: () => Keys.stepTheta(-1),
  ArrowUp: () => Keys.stepTheta(1),
  n: () => Chosen.step(1),
  b: () => Chosen.step(-1),
  i: () => Actions.pin(),
  x: () => Actions.exclude(),
  g: () => View.change({ group: (View.now.group + 1) % (View.facts.groups || 1) }),
  1: () => View.change({ tab: "groups" }),
  2: () => View.change({ tab: "network" }),
  3: () => View.change({ tab: "data" }),
  p: () => View.change({ present: !View.now.present }),
  t: () => Actions.theme(),
  "?": () => Actions.keys(),

  stepK(by) {
    const { minimum, maximum } = Controls.ranges.k;
    View.change({ k: Math.min(Math.max(View.now.k + by, minimum), maximum) });
  },

  stepTheta(by) {
    const nines = Controls.ninesOf(View.now.theta) + by * Controls.THETA_STEP;
    View.change({ theta: Controls.thetaAt(nines) });
  },
};

document.addEventListener("click", (event) => {
  const menu = document.getElementById("export");
  if (menu && !event.target.closest("#export summary")) menu.open = false;
  const button = event.target.closest("[data-set], [data-toggle], [data-action]");
  const { set, toggle, action } = button?.dataset ?? {};
  if (set) View.change(JSON.parse(set));
  if (toggle) View.change({ [toggle]: !View.now[toggle] });
  if (action) Actions[action](button.dataset, button);
});

document.addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const arrow = key.startsWith("Arrow");
  const typing = event.target.closest("input, [role=listbox], [role=dialog]");
  const steering = arrow && event.target.closest("[role=slider], .table, .dash-dropdown");
  // AltGr, which some keyboards need for brackets, arrives as Ctrl and Alt together.
  const chord = event.metaKey || event.ctrlKey !== event.altKey;
  if (typing || steering || chord || !View.now.data) return;
  if (key === "Escape") {
    document.getElementById("export").open = false;
    return View.change({ present: false });
  }
  const scrolling = ["ArrowUp", "ArrowDown"].includes(key) && !View.now.present;
  const anywhere = "123pt?".includes(key);
  if (!Object.hasOwn(Keys, key) || scrolling || !(anywhere || View.now.tab === "groups")) return;
  event.preventDefault();
  Keys[key](event);
});
