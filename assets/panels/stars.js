/* Light curves: the check of a period, and the choice between folds and outbursts. */

// A named trial has its own button, so the box shows only what was typed or clicked.
Controls.bind("trial-box", {
  show: ({ trial }) => ({ value: ["half", "twice", "runner-up"].includes(trial) ? "" : (trial ?? "") }),
});

Graphs.on("period", {
  click({ x, curveNumber }) {
    const isOnPeriodogram = Graphs.plot("period").data[curveNumber].xaxis === "x3";
    if (isOnPeriodogram) View.change({ trial: String(Number(x.toPrecision(9))) });
  },
});

Object.assign(Actions, {
  checkPeriod() {
    View.change({ check_period: true });
    afterPaint(() => document.querySelector(".card.period").scrollIntoView({ block: "end", behavior: "smooth" }));
  },

  /* The data is opened anew, because the axis changes and k and θ must start to suit it. */
  compareBy({ of }) {
    Opening.open({ ...pick(View.now, ["data", "catalog", "read"]), prepare: { ...View.now.prepare, compare: of } });
  },
});
