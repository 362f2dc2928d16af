/* The comparison of before and after. */

Graphs.on("timeline", {
  click(point) {
    const { splits } = Graphs.plot("timeline").layout.meta;
    View.change({ split: splits[point.pointNumber % (splits.length + 1)] });
  },
});
