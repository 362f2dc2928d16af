/* The name box, and the sheet at the side of the page. */

const Sheet = {
  SHOWN_FOR: {
    series: ["series"],
    similar: ["series"],
    filters: ["filters"],
    listing: ["filtered", "family", "ungrouped"],
  },

  open(id) {
    if (id != null) View.change({ member: id, sheet: "series" });
  },
};

const Names = {
  // The row that Enter opens, and whether Enter was pressed before the rows had arrived.
  row: 0,
  isEntered: false,

  dialog: () => document.getElementById("name-box"),

  open() {
    Names.dialog().showModal();
    const entry = Names.dialog().querySelector("input");
    entry.select();
    Names.ask(entry.value);
  },

  ask(text) {
    Object.assign(Names, { row: 0, isEntered: false });
    Panels.request("names", text);
  },

  follow() {
    if (!Panels.isCurrent("names") || Panels.all.names.shown.state !== "done") return;
    const { named } = View.facts;
    Names.row = clamp(Names.row, 0, Math.max(named.length - 1, 0));
    afterPaint(() => {
      const rows = [...Names.dialog().querySelectorAll(".series-row")];
      rows.forEach((row, place) => row.toggleAttribute("data-next", place === Names.row));
    });
    if (!Names.isEntered || !named.length) return;
    Names.dialog().close();
    Sheet.open(named[Names.row]);
    Names.isEntered = false;
  },

  hear(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || !event.target.matches("#name-box input")) return;
    event.preventDefault();
    Object.assign(Names, { row: Names.row + step, isEntered: !step });
    Names.follow();
  },
};

for (const [name, sheets] of Object.entries(Sheet.SHOWN_FOR)) {
  Panels.extend(name, { view: () => (View.now.data && sheets.includes(View.now.sheet) ? View.now : null) });
}
Panels.extend("names", { received: Names.follow });
Graphs.on("sheet-detail", { click() {} });
Tables.verbs.series = ([id]) => Sheet.open(id);

Object.assign(Actions, {
  find: Names.open,

  /* Earlier pins would change the question, and exclusions or filters may forbid this series. */
  holding() {
    const { member, exclude, tab } = View.now;
    if (Panels.all.similar.state !== "done") return;
    const where = View.facts.passes || exclude.includes(member) ? View.now.where : [];
    const asked = { where, include: [member], exclude: exclude.filter((id) => id !== member), method: "exact" };
    View.change({ ...asked, member, group: 0, sheet: null, tab: tab === "atlas" ? tab : "groups" });
  },
});

Keys.add(null, "/", "Find a series by its id or name", { "/": Names.open });
Keys.add("groups", "S", "Series similar to the chosen member", { s: () => Sheet.open(Groups.detailed()) });

document.addEventListener("keydown", Names.hear);
document.addEventListener("input", ({ target }) => target.closest("#name-box") && Names.ask(target.value));
document.addEventListener("click", ({ target }) => {
  // A click on the backdrop has the dialog itself as its target.
  if (target.matches("#name-box") || target.closest("#name-box .series-row")) Names.dialog().close();
});
