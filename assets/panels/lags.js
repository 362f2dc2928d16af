/* The search with lags. Its slider counts samples; its box also takes a duration or "any". */

const Lags = {
  MOST_ON_SLIDER: 100,
  FIRST_SHARE: 0.03,

  /* Lags beyond a quarter of the series leave little to compare, but may still be typed. */
  most: ({ length }) => clamp(Math.floor(length / 4), 2, Lags.MOST_ON_SLIDER),
};

Controls.bind("max_lag", {
  show({ max_lag }, { dataset }) {
    const samples = Number(max_lag) || (max_lag === "any" ? Lags.most(dataset) : 1);
    return { value: samples, max: Math.max(Lags.most(dataset), samples) };
  },
});

Graphs.on("lags", { click: ({ customdata }) => Chosen.choose([customdata]) });

Object.assign(Actions, {
  lag() {
    const { dataset } = View.facts;
    const few = clamp(Math.round(dataset.length * Lags.FIRST_SHARE), 1, 10);
    if (View.now.max_lag) View.change({ max_lag: null });
    else View.change({ max_lag: dataset.axis === "phase" ? "any" : few, method: "exact" });
  },
});
