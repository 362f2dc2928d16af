/* The view: all that decides what is shown (see corrset/view.py), and its form as a link. */

const View = {
  now: {},
  defaults: {},
  // What the server last said about the view, such as the members and the automatic m.
  facts: {},
  // A data set that is opening or failed to open. The current one stays until it succeeds.
  candidate: null,

  // A choice of one field makes these earlier choices meaningless.
  clears: { member: ["partner"], sensors: ["sparsity"] },
  unlinked: ["theme", "wide", "zoom"],
  optionGroups: ["read", "prepare"],
  personal: ["tab", "theme", "present", "matrix"],

  start(defaults) {
    View.defaults = defaults;
    const dark = matchMedia("(prefers-color-scheme: dark)").matches;
    const theme = localStorage.getItem("theme") ?? (dark ? "dark" : "light");
    View.now = { ...defaults, theme };
    Controls.show();
    View.open({ theme, ...View.parse(location.search) });
  },

  change(changes) {
    const cleared = Object.keys(changes).flatMap((name) => View.clears[name] ?? []);
    const wide = matchMedia("(min-width: 1700px)").matches;
    View.now = { ...View.now, ...pick(View.defaults, cleared), ...changes, wide };
    Panels.refresh();
    afterPaint(Controls.show);
    // Browsers refuse a history change for every step of a drag.
    clearTimeout(View.linking);
    View.linking = setTimeout(() => history.replaceState(null, "", View.link()), 150);
  },

  /* Ask the server to open a data set. It fills in whatever `wanted` leaves out. */
  open(wanted) {
    View.candidate = wanted;
    Panels.repeat("open");
  },

  adopt(opened) {
    const kept = View.now.data || View.now.tab === "data" ? pick(View.now, View.personal) : {};
    View.candidate = null;
    View.change({ ...opened, ...kept });
  },

  /* With no data to fall back on, a bad link leads to the first data set, under its error. */
  refuse(message) {
    if (View.now.data) return;
    if (same(Object.keys(View.candidate), ["theme"])) {
      // That failed too, and the Data view is where it can be corrected or another chosen.
      View.candidate.data = View.facts.opening;
      return View.change({ tab: "data" });
    }
    if (View.now.tab === "data") return;
    Panels.mark("page", { state: "error", message: `This link cannot be shown. ${message}` });
    View.open(pick(View.now, ["theme"]));
  },

  link() {
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(View.now)) {
      // The defaults of these follow from the data, so a link always states them.
      const stated = ["k", "theta", "sensors"].includes(name);
      if (View.unlinked.includes(name) || (!stated && same(value, View.defaults[name]))) continue;
      if (View.optionGroups.includes(name)) {
        for (const option in value) query.append(`${name}.${option}`, value[option]);
      } else {
        for (const each of [value].flat()) query.append(name, each);
      }
    }
    return `${location.origin}${location.pathname}?${query}`;
  },

  parse(search) {
    const query = new URLSearchParams(search);
    const view = {};
    for (const [name, value] of query) {
      const [group, option] = name.split(".");
      if (!Object.hasOwn(View.defaults, group)) continue;
      if (View.optionGroups.includes(group)) view[group] = { ...view[group], [option]: value };
      else view[group] = Array.isArray(View.defaults[group]) ? query.getAll(name) : value;
    }
    return view;
  },
};

function pick(object, names) {
  return Object.fromEntries(names.map((name) => [name, object[name]]));
}

function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/* For whatever can wait until the picture is on the screen. */
function afterPaint(act) {
  requestAnimationFrame(() => setTimeout(act));
}

function setProps(id, props) {
  window.dash_clientside.set_props(id, props);
}
