/* Decides when each panel asks the server (see callbacks/panels.py).

   Dash sends every step of a drag, and the server would compute them all. Here a panel has one
   request in flight and then asks for the latest view. Followers take turns, and only while the
   leading panels rest, so that nothing gets between a slider and its picture. */

const Panels = {
  all: {},
  page: Math.random().toString(36).slice(2),
  serial: 0,
  // Answers that the server sent before they were wished for.
  ahead: new Map(),
  restedAt: 0,
  REST_MS: 220,
  TIMEOUT_MS: 20000,

  start(panels) {
    Panels.all = panels;
    for (const [name, panel] of Object.entries(panels)) {
      Object.assign(panel, { name, flight: null, shown: null, asked: 0, round: 0 });
    }
  },

  /* Ask again although the view is the same. */
  repeat(name, detail) {
    Object.assign(Panels.all[name], { detail, round: Panels.all[name].round + 1 });
    Panels.refresh();
  },

  viewOf(panel) {
    if (panel.name === "open") return View.candidate;
    if (panel.name === "export" && !panel.detail) return null;
    if (panel.tab && panel.tab !== View.now.tab) return null;
    if (panel.name === "data" && View.candidate) return { theme: View.now.theme, ...View.candidate };
    if (panel.only && !(View.now[panel.only] ?? View.facts[panel.only])) return null;
    return View.now.data ? View.now : null;
  },

  /* What a panel should show, as text that changes exactly when it must be drawn again. */
  wish(panel, view = Panels.viewOf(panel)) {
    if (!view) return null;
    // The exact answer does not depend on m, whose slider then drives only the hashing panel.
    const unused = view.method === "exact" && panel.name !== "hashing" ? { m: null } : {};
    const known = { ...View.facts, ...view, ...unused };
    return JSON.stringify([panel.round, panel.needs.map((name) => known[name])]);
  },

  refresh() {
    const all = Object.values(Panels.all);
    for (const panel of all.filter((each) => each.only && each.tab === View.now.tab)) {
      const message = panel.only === "settled" && View.facts.answer ? "After the proof" : "";
      if (Panels.wish(panel) !== null) continue;
      panel.shown = null;
      Panels.mark(panel.name, { state: "stale", message });
    }
    const due = all.filter((panel) => ![null, panel.shown].includes(Panels.wish(panel)));
    for (const panel of due) {
      if (!["pending", "partial"].includes(panel.state)) Panels.mark(panel.name, { state: "stale" });
      if (panel.leads && !panel.flight) Panels.ask(panel);
    }
    const next = due.filter((panel) => !panel.leads).sort((a, b) => a.asked - b.asked)[0];
    const blocked = all.some((panel) => panel.flight && (!panel.leads || panel.flight.fresh));
    const wait = Panels.restedAt - performance.now();
    clearTimeout(Panels.timer);
    if (next && !blocked) {
      if (wait > 0) Panels.timer = setTimeout(Panels.refresh, wait);
      else Panels.ask(next);
    }
    document.documentElement.toggleAttribute("data-idle", !due.length && !all.some((p) => p.flight));
  },

  ask(panel) {
    const serial = String((panel.asked = ++Panels.serial));
    const wish = Panels.wish(panel);
    const lost = { serial, state: "pending", message: "The server is not answering. Is it running?" };
    const timer = setTimeout(() => Panels.receive(panel.name, lost), Panels.TIMEOUT_MS);
    const view = Panels.viewOf(panel);
    panel.flight = { serial, view, wish, timer, fresh: wish !== panel.wished };
    panel.wished = wish;
    const ready = panel.name === "answer" && Panels.ahead.get(wish);
    if (ready) {
      for (const id in ready.properties) setProps(id, ready.properties[id]);
      return afterPaint(() => Panels.receive(panel.name, { ...ready.reply, serial }));
    }
    const data = { serial, page: Panels.page, view, detail: panel.detail, drawn: panel.drawn };
    setProps(`${panel.name}-request`, { data });
  },

  receive(name, reply) {
    const panel = Panels.all[name];
    const flight = panel.flight;
    if (!flight || reply?.serial !== flight.serial) return;
    clearTimeout(flight.timer);
    const current = flight.wish === Panels.wish(panel);
    panel.flight = null;
    panel.drawn = reply.drawn;
    panel.shown = ["done", "error"].includes(reply.state) ? flight.wish : null;
    if (panel.leads && flight.fresh) Panels.restedAt = performance.now() + Panels.REST_MS;
    Object.assign(View.facts, reply.facts);
    Panels.mark(name, reply);
    if (name === "ahead") {
      const wish = (each) => Panels.wish(Panels.all.answer, { ...flight.view, ...each.view });
      Panels.ahead = new Map(reply.facts?.ahead?.map((each) => [wish(each), each]));
    }
    if (name === "open" && current && reply.state === "done") View.adopt(reply.facts.opened);
    if (name === "open" && current && reply.state === "error") View.refuse(reply.message);
    Panels.refresh();
    afterPaint(Controls.show);
  },

  /* Show a panel's state: stale, pending, partial, done or error. The style sheet does the rest. */
  mark(name, { state, message = "", fraction = null }) {
    if (Panels.all[name]) Panels.all[name].state = state;
    for (const part of document.querySelectorAll(`[data-panel=${name}], [data-status=${name}]`)) {
      if (part.dataset.state !== state) part.dataset.state = state;
      if (!part.dataset.status) continue;
      if (part.textContent !== message) part.textContent = message;
      part.toggleAttribute("data-measured", fraction !== null);
      part.style.setProperty("--fraction", fraction ?? 0);
    }
  },
};
