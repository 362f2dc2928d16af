/* The comparison of before and after. */

Controls.bind("split", {
  show: ({ split, split_at }, { splitShown }) => ({ value: split_at && splitShown ? splitShown.share : split }),
  hear: (split) => View.change({ split, split_at: null }),
});

Controls.bind("split_at-box", {
  show: ({ split_at }, { splitShown }) => ({ value: split_at ?? splitShown?.time ?? "" }),
});

Graphs.on("timeline", {
  click: (point) => View.change({ split_at: String(point.x) }),
});
