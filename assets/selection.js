/* One selection links all figures and tables: a member, and perhaps a partner beside it. */

const Chosen = {
  /* The series behind a point. A trace's `meta` lists its ids, each `stride` points long. */
  idsAt(graph, point) {
    const { ids, stride, pairs } = Chosen.plot(graph).data[point.curveNumber]?.meta ?? {};
    if (pairs) return pairs[point.pointNumber];
    if (!ids) return [];
    if (stride) return [ids[Math.floor(point.pointNumber / stride)]];
    return [...new Set([ids[point.y], ids[point.x]])];
  },

  plot(graph) {
    return document.querySelector(`#${graph} .js-plotly-plot`);
  },

  click(graph, event) {
    const point = event?.points[0];
    // Dash reports a click only when it differs from the last.
    if (point) setProps(graph, { clickData: null });
    if (!point) return;
    if (graph === "frontier") return View.change({ k: Math.max(2, Math.round(point.x)) });
    if (graph === "timeline") {
      const { splits } = Chosen.plot(graph).layout.meta;
      return View.change({ split: splits[point.pointNumber % (splits.length + 1)] });
    }
    const ids = Chosen.idsAt(graph, point);
    if (ids.length) Chosen.choose(ids);
  },

  choose([member, partner = null]) {
    View.change({ member, partner });
  },

  point(event) {
    const [id] = event ? Chosen.idsAt("curves", event.points[0]) : [];
    document.getElementById("pointed").textContent = id ?? "";
  },

  /* Curves are thinned to the window in view, so a zoom asks for them again. */
  zoom(event) {
    const window = [event?.["xaxis.range[0]"], event?.["xaxis.range[1]"]];
    if (event?.["xaxis.autorange"]) View.change({ zoom: [] });
    else if (!window.includes(undefined)) View.change({ zoom: window });
  },

  cell(event) {
    if (!event) return;
    const ids = JSON.parse(event.rowId);
    if (["pin", "exclude"].includes(event.colId)) Chosen.toggle(event.colId, ids[0]);
    else Chosen.choose(ids);
  },

  async reveal(table) {
    const grid = await dash_ag_grid.getApiAsync(table);
    for (const row of grid.getSelectedNodes()) grid.ensureNodeVisible(row);
  },

  /* Add a series to the pinned or the excluded, or take it out again. It cannot be in both. */
  toggle(list, id) {
    if (id == null) return;
    const without = (name) => View.now[name].filter((each) => each !== id);
    const changes = { pin: without("pin"), exclude: without("exclude") };
    if (!View.now[list].includes(id)) changes[list].push(id);
    if (list === "pin") changes.group = 0;
    else if (View.now.member === id) changes.member = null;
    View.change(changes);
  },

  step(by) {
    const members = View.facts.members ?? [];
    const place = members.indexOf(View.now.member ?? View.facts.detailed);
    if (members.length) Chosen.choose([members.at((place + by) % members.length)]);
  },
};
