/* Searching only the time range that was selected on the curves. */

Object.assign(Actions, {
  searchRange() {
    const [start, end] = View.now.zoom;
    const ends = typeof start === "number" ? roundedNumbers(start, end) : roundedDates(start, end);
    View.change({ "prepare.between": ends.join("..") });
  },
});

/* A drag is accurate to about a thousandth of its length, so further digits only clutter a link. */
function roundedNumbers(start, end) {
  const places = clamp(3 - Math.floor(Math.log10(end - start)), 0, 15);
  return [start, end].map((time) => Number(time.toFixed(places)));
}

function roundedDates(start, end) {
  const instant = (text) => Date.parse(`${text.replace(" ", "T")}${text.includes(" ") ? "Z" : ""}`);
  const minutes = (instant(end) - instant(start)) / 60_000;
  const shown = minutes > 200 * 1440 ? "2024-01-31" : minutes > 200 ? "2024-01-31 23:59" : null;
  return [start, end].map((text) => (shown ? text.slice(0, shown.length) : text));
}
