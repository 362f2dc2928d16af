/* Keeps the sliders, boxes and buttons in step with the view, in both directions. */

const Controls = {
  // What each control was last told or last said; hearing the same again is only an echo.
  shown: {},
  K_SPAN: 200,
  THETA_STEP: 0.05,
  MOST_NINES: 4,

  /* The θ slider counts nines, because answers lie near 0.999 as often as near 0.8. */
  thetaAt(nines) {
    const gap = Number((10 ** -Math.min(Math.max(nines, 0), Controls.MOST_NINES)).toPrecision(2));
    return Number((1 - gap).toFixed(8));
  },

  ninesOf(theta) {
    const nines = Math.min(Math.max(-Math.log10(1 - theta), 0), Controls.MOST_NINES);
    return Number((Math.round(nines / Controls.THETA_STEP) * Controls.THETA_STEP).toFixed(2));
  },

  show() {
    const view = View.now;
    const facts = View.facts;
    const root = document.documentElement;
    for (const name of ["tab", "theme", "present", "compare"]) {
      if (root.dataset[name] === String(view[name])) continue;
      root.dataset[name] = view[name];
      if (name !== "theme") scrollTo(0, 0);
    }
    root.toggleAttribute("data-adjustable", Boolean(View.candidate?.data));
    for (const button of document.querySelectorAll(".choice, [data-toggle]")) {
      const wanted = JSON.parse(button.dataset.set ?? `{"${button.dataset.toggle}": true}`);
      const pressed = String(same(wanted, pick(view, Object.keys(wanted))));
      if (button.ariaPressed !== pressed) button.ariaPressed = pressed;
    }
    if (!view.data) return;

    // A linear slider to 5,000 would be useless near 100, so it stretches to what is typed.
    const stretched = Math.ceil(view.k / Controls.K_SPAN) * Controls.K_SPAN;
    const span = Math.max(stretched, Controls.shown.k?.max ?? 0);
    const m = view.m ?? facts.automaticM;
    Controls.tell("k", { value: view.k, max: Math.max(Math.min(span, facts.series), view.k, 3) });
    Controls.tell("theta", { value: Controls.ninesOf(view.theta) });
    Controls.tell("m", { value: m ?? 1 });
    Controls.tell("method", { value: view.method });
    Controls.tell("source", { value: view.data });
    Controls.tell("span", { value: view.span });
    Controls.tell("split", { value: view.split });
    Controls.tell("sparsity", {
      value: view.sparsity ?? facts.bestSparsity ?? 0,
      max: facts.densest ?? 1,
    });
    for (const [name, value] of Object.entries({ k: view.k, theta: view.theta, m })) {
      Controls.tell(`${name}-box`, { value: String(value ?? "") });
    }
  },

  tell(id, props) {
    if (same(props, Controls.shown[id])) return;
    Controls.shown[id] = props;
    setProps(id, props);
  },

  hear(id, value) {
    // A list empties itself when its choice is no longer on offer.
    if (!View.now.data || value == null || same(value, Controls.shown[id]?.value)) return;
    Controls.shown[id] = { ...Controls.shown[id], value };
    const [name, typed] = id.split("-");
    const problem = typed ? Controls.problemWith(name, value) : "";
    document.getElementById("query-error").textContent = problem;
    if (problem) return;
    if (id === "source") View.open({ data: value });
    else if (id === "theta") View.change({ theta: Controls.thetaAt(value) });
    else View.change({ [name]: typed ? Controls.numberIn(value) : value });
  },

  numberIn(text) {
    return text?.trim() ? Number(text.replace(",", ".")) : NaN;
  },

  problemWith(name, text) {
    const { minimum, maximum, whole } = Controls.ranges[name];
    // In a whole number a comma can only group thousands, which must not read as a decimal mark.
    const number = whole && !/^\s*\d+\s*$/.test(text) ? NaN : Controls.numberIn(text);
    if (number >= minimum && number <= maximum) return "";
    const kind = whole ? "a whole number" : "a number";
    return `${name === "theta" ? "θ" : name} must be ${kind} from ${minimum} to ${maximum}.`;
  },

  /* The Data view's form: `fields` are the states of its controls. */
  apply(fields) {
    const base = View.candidate ?? View.now;
    const wanted = { ...pick(base, ["data", "k", "theta"]), read: {}, prepare: {} };
    for (const { id, value } of fields.filter((field) => field.value)) {
      (id.group === "view" ? wanted : wanted[id.group])[id.option] = value;
    }
    View.open(wanted);
  },
};
