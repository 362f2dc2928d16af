/* The filters' controls. They are built here, once a data set, so that a reply never takes the
   focus from a box that is being typed in. */

const Filters = {
  // The description of the columns that the controls were built from.
  built: null,

  /* Names or values as corrset/where.py reads them. */
  listed(values) {
    const isPlain = (value) => /^[\w.+-]+$/.test(value) && !value.includes("..");
    return values.map((value) => (isPlain(value) ? value : `"${value.replaceAll('"', '""')}"`)).join(",");
  },

  set(column, wanted) {
    const others = View.now.where.filter((each) => !each.startsWith(`${column}=`));
    View.change({ where: wanted ? [...others, `${column}=${wanted}`] : others, group: 0 });
  },

  labels({ name, counts }) {
    const toggle = ({ currentTarget }) => {
      currentTarget.ariaPressed = currentTarget.ariaPressed !== "true";
      const pressed = buttons.filter((button) => button.ariaPressed === "true");
      Filters.set(name, Filters.listed(pressed.map((button) => button.value)));
    };
    const buttons = counts.map(([value, count]) =>
      Object.assign(element("button", value, element("small", count.toLocaleString("en"))), { value, onclick: toggle }),
    );
    return buttons;
  },

  range({ name, range }) {
    const problem = Object.assign(element("p"), { className: "problem", role: "alert" });
    const onchange = () => {
      const ends = boxes.map(({ value }) => value.trim().replace("−", "-"));
      const [low, high] = ends.map((end, place) => (end ? Number(end) : [-Infinity, Infinity][place]));
      problem.textContent = low <= high ? "" : "Give numbers such as 0.5 or 1200, the lower one first.";
      if (low <= high) Filters.set(name, ends.some(Boolean) && ends.map((end) => end && Number(end)).join(".."));
    };
    const boxes = ["from", "to"].map((word, place) =>
      Object.assign(element("input"), { placeholder: range[place], ariaLabel: `${name} ${word}`, onchange }),
    );
    return [boxes[0], "to", boxes[1], problem];
  },

  typed({ name, example }) {
    const onchange = ({ target }) => Filters.set(name, target.value.trim());
    return [Object.assign(element("input"), { placeholder: `${example}, …`, ariaLabel: name, onchange })];
  },

  show() {
    const { columns, filters } = View.facts;
    const list = document.getElementById("filters");
    if (!columns || !filters) return;
    if (!same(columns, Filters.built)) {
      const controls = (column) => (column.counts ? Filters.labels : column.range ? Filters.range : Filters.typed)(column);
      list.replaceChildren(...columns.map((column) => element("fieldset", element("legend", column.name), ...controls(column))));
      Filters.built = columns;
    }
    columns.forEach(({ name }, place) => {
      const { values = [], texts = [] } = (Object.hasOwn(filters, name) && filters[name]) || {};
      const part = list.children[place];
      for (const button of part.querySelectorAll("button")) button.ariaPressed = values.includes(button.value);
      part.querySelectorAll("input").forEach((box, end) => {
        if (box !== document.activeElement) box.value = texts[end] ?? "";
      });
    });
  },
};

Panels.extend("filters", { received: Filters.show });
