/* The Network tab's fit. */

Controls.bind("sparsity", {
  show: ({ sparsity }, { bestSparsity, densest }) => ({ value: sparsity ?? bestSparsity ?? 0, max: densest ?? 1 }),
});
