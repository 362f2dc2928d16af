/* The view as a link, and the browser's history of views. */

const Link = {
  // Moves of one slider that follow within this time are one step of the history.
  BURST_MS: 1200,
  // Browsers refuse a history change for every step of a drag.
  WRITE_MS: 150,
  // Views that have been left, and are not yet in the history.
  steps: [],
  last: { fields: null, at: 0 },

  of(view) {
    const query = new URLSearchParams();
    for (const name of View.named("linked")) {
      const value = view[name];
      // The starting values of some fields follow from the data, so a link always states them.
      if (same(value, View.defaults[name]) && !View.facts.suited?.includes(name)) continue;
      const pairs = Link.isOptions(name)
        ? Object.entries(value).map(([option, given]) => [`${name}.${option}`, given])
        : [[name, value]];
      for (const [key, given] of pairs) {
        for (const each of [given].flat()) query.append(key, each ?? "");
      }
    }
    return `${location.origin}${location.pathname}?${query}`;
  },

  /* The fields that a link states, as text. The server gives them their types. */
  parse(search) {
    const query = new URLSearchParams(search);
    const view = {};
    for (const key of new Set(query.keys())) {
      const [written, option] = key.split(".");
      const name = Object.hasOwn(View.formerNames, written) ? View.formerNames[written] : written;
      const values = query.getAll(key);
      if (!Object.hasOwn(View.defaults, name)) continue;
      const value = values.length > 1 || Array.isArray(View.defaults[name]) ? values : values[0];
      view[name] = Link.isOptions(name) ? { ...view[name], [option]: value } : value;
    }
    return view;
  },

  isOptions(name) {
    return same(View.defaults[name], {});
  },

  /* Call this before the view changes, so that Back returns to the view as it is now. */
  record(changed) {
    const fields = changed.filter((name) => View.named("linked").includes(name));
    if (!fields.length || !View.now.data) return;
    const isSlide = fields.length === 1 && typeof View.now[fields[0]] === "number";
    const at = performance.now();
    if (!(isSlide && same(fields, Link.last.fields) && at < Link.last.at + Link.BURST_MS)) {
      Link.steps.push(Link.of(View.now));
    }
    Link.last = { fields, at, isSlide };
  },

  update() {
    clearTimeout(Link.timer);
    Link.timer = setTimeout(Link.write, Link.last.isSlide ? Link.WRITE_MS : 0);
  },

  write() {
    for (const step of Link.steps.splice(0)) {
      history.replaceState(null, "", step);
      history.pushState(null, "", step);
    }
    if (View.now.data && !Opening.isFromLink) history.replaceState(null, "", Link.of(View.now));
  },
};

addEventListener("popstate", () => {
  Object.assign(Link, { steps: [], last: {} });
  Opening.followLink();
});
