/* The Network tab's fit. */

Controls.bind("sparsity", {
  show: ({ sparsity }, { bestSparsity, densest }) => ({ value: sparsity ?? bestSparsity ?? 0, max: densest ?? 1 }),
});

/* A typed end overrides the slider's, until that handle is moved. */
const TYPED_ENDS = ["start_at", "end_at"];

const sliderEnds = (view, { spanShown }) =>
  TYPED_ENDS.map((name, side) => (view[name] && spanShown ? spanShown.shares[side] : view.span[side]));

Controls.bind("span", {
  show: (view, facts) => ({ value: sliderEnds(view, facts) }),
  hear(span) {
    const before = sliderEnds(View.now, View.facts);
    const moved = TYPED_ENDS.filter((_, side) => Math.abs(span[side] - before[side]) > 0.0006);
    View.change({ span, ...Object.fromEntries(moved.map((name) => [name, null])) });
  },
});

TYPED_ENDS.forEach((name, side) =>
  Controls.bind(`${name}-box`, {
    show: (view, { spanShown }) => ({ value: view[name] ?? spanShown?.times[side] ?? "" }),
  }),
);
