/* The Data tab. It describes a data set that is opening or has failed to, so it can be corrected. */

for (const name of ["datasets", "data"]) {
  Panels.extend(name, {
    view() {
      if (!Opening.candidate?.data) return View.now.data ? View.now : null;
      return { ...Opening.candidate, ...pick(View.now, View.named("personal")) };
    },
  });
}

Panels.extend("data", {
  // The list marks an upload that could not be read.
  received({ state }) {
    if (state === "error") Panels.all.datasets.round += 1;
  },
});

Object.assign(Actions, {
  apply() {
    const base = Opening.candidate?.data ? Opening.candidate : View.now;
    const wanted = { ...pick(base, ["data", "k", "theta"]), read: {}, prepare: {} };
    for (const field of document.querySelectorAll("[data-option]")) {
      const { value } = propsOf(field.dataset.option);
      const [, name, option] = field.dataset.option.split("-");
      if (value && option) wanted[name][option] = value;
      else if (value) wanted[name] = value;
    }
    Opening.open(wanted);
  },
});
