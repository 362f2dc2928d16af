/* One selection links all figures and tables: a member, and perhaps a partner beside it. */

const Chosen = {
  choose([member, partner = null]) {
    View.change({ member, partner });
  },

  /* The card that shows the chosen series on this tab. */
  card() {
    return document.querySelector("[data-applies] > .view .chosen");
  },

  /* While that card is below the fold, a button names what it shows and leads there. */
  cue() {
    const { member, partner } = View.now;
    const isHidden = member !== null && Chosen.card()?.getBoundingClientRect().top > innerHeight - 150;
    const words = isHidden ? `↓ ${[member, partner].filter((id) => id !== null).join(" and ")}` : "";
    const cue = document.querySelector(".cue");
    if (cue && cue.textContent !== words) cue.textContent = words;
  },
};

const Graphs = {
  listeners: {},

  /* Listen to a graph with any of click(point), hover(point or undefined), zoom(relayout data) and
     select(selected data). Without a listener, a click chooses the series under the pointer. */
  on(graph, listeners) {
    Object.assign((Graphs.listeners[graph] ??= {}), listeners);
  },

  plot(graph) {
    return document.querySelector(`#${graph} .js-plotly-plot`);
  },

  hear(graph, verb, event) {
    const listeners = { click: (point) => Graphs.choose(graph, point), ...Graphs.listeners[graph] };
    if (verb === "hover") return listeners.hover?.(event?.points[0]);
    if (!event) return;
    // Dash reports a click only when it differs from the last.
    if (verb === "click") setProps(graph, { clickData: null });
    listeners[verb]?.(verb === "click" ? event.points[0] : event);
  },

  choose(graph, point) {
    const ids = Graphs.idsAt(graph, point);
    if (ids.length) Chosen.choose(ids);
  },

  /* The series behind a point, from its trace's `meta`: `pairs` has two ids a point, `ids` with a
     `stride` has one id for that many points, and `ids` alone names a heatmap's rows and columns. */
  idsAt(graph, point) {
    const { ids, stride, pairs } = Graphs.plot(graph).data[point.curveNumber]?.meta ?? {};
    if (pairs) return pairs[point.pointNumber];
    if (!ids) return [];
    if (stride) return [ids[Math.floor(point.pointNumber / stride)]];
    return [...new Set([ids[point.y], ids[point.x]])];
  },
};

const Tables = {
  // What a click in a column does, by the column's id. Any other click chooses the row.
  verbs: {},

  hear(cell) {
    if (cell) (Tables.verbs[cell.colId] ?? Chosen.choose)(JSON.parse(cell.rowId));
  },

  /* Enter does what a click on the focused cell would. */
  enter(cell) {
    const grid = dash_ag_grid.getApi(cell.closest(".table").firstElementChild.id);
    const row = grid.getDisplayedRowAtIndex(Number(cell.closest("[row-index]").getAttribute("row-index")));
    Tables.hear({ rowId: row.id, colId: cell.getAttribute("col-id") });
  },

  async reveal(table) {
    const grid = await dash_ag_grid.getApiAsync(table);
    for (const row of grid.getSelectedNodes()) grid.ensureNodeVisible(row);
  },

  /* The first id of each row, in the order that the user has sorted them in. */
  ids(table) {
    const ids = [];
    dash_ag_grid.getApi(table).forEachNodeAfterFilterAndSort((row) => ids.push(JSON.parse(row.id)[0]));
    return ids;
  },
};

addEventListener("scroll", () => View.now.data && Chosen.cue(), { passive: true });
