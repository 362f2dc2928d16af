/* Shows the answer for a new k or θ at once, from the band that callbacks/panels/groups/band.py
   sent. The server is asked too, once the sliders rest, and adds what the band leaves out. */

const Band = {
  // The search works in steps of 1e-6, so only the server can decide a θ that is this close.
  TOLERANCE: 3e-6,
  answers: new Map(),

  load(text) {
    const band = JSON.parse(text ?? "null");
    const bytes = (encoded) => Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0)).buffer;
    const withFigure = (answer, place) => [answer.size, { ...answer, figure: band.figures[place] }];
    Band.answers = new Map(band?.answers.map(withFigure));
    if (!band) return;
    Band.curves = { ...band, columns: new Uint32Array(bytes(band.columns)), y: new Float32Array(bytes(band.y)) };
  },

  /* The best set of k, or else the largest that reaches θ, if the band settles which that is. */
  answerTo({ k, theta }) {
    const fitting = [...Band.answers.values()].filter((each) => each.size <= k && each.correlation >= theta);
    const best = fitting.at(-1);
    if (!best || best.correlation < theta + Band.TOLERANCE) return null;
    const isLargest = Band.answers.get(best.size + 1)?.correlation < theta - Band.TOLERANCE;
    return best.size === k || isLargest ? best : null;
  },

  trace({ curves, meta, ...look }) {
    const { ids, ends, columns, x, y } = Band.curves;
    const count = curves.reduce((sum, curve) => sum + ends[curve + 1] - ends[curve], 0);
    const points = { x: typeof x[0] === "string" ? [] : new Float64Array(count), y: new Float32Array(count) };
    let place = 0;
    for (const curve of curves) {
      for (let point = ends[curve]; point < ends[curve + 1]; point++, place++) {
        points.x[place] = x[columns[point]];
        points.y[place] = y[point];
      }
    }
    const named = meta.stride ? { meta: { ...meta, ids: curves.map((curve) => ids[curve]) } } : {};
    return { ...look, ...points, ...named };
  },

  preview(view, last) {
    const isSliderMove = last && same({ ...view, k: 0, theta: 0 }, { ...last, k: 0, theta: 0 });
    const isBestSet = view.method === "exact" && !view.group && !view.zoom.length;
    const answer = isSliderMove && isBestSet && Panels.isCurrent("band") && Band.answerTo(view);
    const plot = Graphs.plot("curves");
    if (!answer || !plot?.layout?.uirevision) return false;
    const data = answer.figure.data.map(Band.trace);
    const members = data.flatMap((trace) => trace.meta?.ids ?? []);
    if (!same(members, View.facts.members)) {
      const chosen = plot.data.filter(({ meta }) => meta?.chosen && members.includes(meta.ids[0]));
      const { uirevision, autosize } = plot.layout;
      const layout = { ...structuredClone(Band.curves.layouts[answer.figure.layout]), uirevision, autosize };
      // Straight to plotly: going through Dash's graph would take as long again.
      Plotly.react(plot, [...data, ...chosen], layout);
      Panels.drawn.delete("curves");
      View.facts.members = members;
    }
    Panels.draw("headline", { children: answer.headline });
    Panels.draw("next-steps", { children: null });
    return true;
  },
};

Panels.extend("band", { received: ({ state, facts }) => state === "done" && Band.load(facts.band) });
Panels.extend("answer", { preview: Band.preview });
