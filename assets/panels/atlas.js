/* The Atlas tab: the rings on the current set, the curve under the pointer, and the lasso. */

const Atlas = {
  // A lasso has hundreds of points, and a link should stay short.
  CORNERS: 24,
  RESOLUTIONS: [1 / 64, 64],
  RING_PIXELS: { members: 4, chosen: 8 },
  // The position of the series under the pointer, and of one that was clicked before it was known.
  pointed: null,
  clicked: null,

  /* The rings lie over the plot, because plotly would draw every dot again to move them. */
  ring() {
    const plot = Graphs.plot("map");
    const { xaxis, yaxis } = plot?._fullLayout ?? {};
    if (!xaxis?._length || View.now.tab !== "atlas") return;
    const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
    if (!plot.rings) plot.on("plotly_afterplot", Atlas.ring);
    plot.rings ??= plot.closest(".plot").appendChild(svg("svg"));
    plot.rings.style.cssText = `left:${xaxis._offset}px;top:${yaxis._offset}px;width:${xaxis._length}px;height:${yaxis._length}px`;
    const { rings } = View.facts;
    const fits = same(rings?.axes, plot.layout.meta?.axes);
    const paths = Object.entries(Atlas.RING_PIXELS).map(([name, r]) => {
      const circle = ([x, y]) => `M${xaxis.d2p(x) - r} ${yaxis.d2p(y)}a${r} ${r} 0 1 0 0 -.01z`;
      const places = ((fits && rings?.[name]) || []).filter((place) => !place.includes(null));
      const path = svg("path");
      path.setAttribute("class", name);
      path.setAttribute("d", places.map(circle).join(""));
      return path;
    });
    plot.rings.replaceChildren(...paths);
  },

  point(point) {
    Atlas.pointed = point?.customdata ?? null;
    if (point) Panels.request("pointed", point.customdata);
    Atlas.showPointed();
  },

  showPointed() {
    const { position, id } = View.facts.pointed ?? {};
    document.querySelector(".pointed").toggleAttribute("data-shown", position === Atlas.pointed);
    if (position !== Atlas.clicked) return;
    Atlas.clicked = null;
    Sheet.open(id);
  },

  /* A cluster or a lasso takes the place of the one before it. Other filters stay. */
  pick(filter) {
    const others = View.now.where.filter((each) => !/^atlas\.cluster|=polygon/.test(each));
    View.change({ where: View.now.where.includes(filter) ? others : [...others, filter], group: 0 });
  },

  lasso({ lassoPoints, points }) {
    if (!lassoPoints || !points.length) return;
    const { xaxis, yaxis, meta } = Graphs.plot("map")._fullLayout;
    const drawn = lassoPoints.x.map((x, place) => [x, lassoPoints.y[place]]);
    const corners = Atlas.simplified(drawn, ([x, y]) => [xaxis.d2p(x), yaxis.d2p(y)]);
    if (corners.length < 3) return;
    // A corner keeps the digits that tell one pixel from the next.
    const rounded = (axis, value) => {
      const pixel = Math.abs(axis.p2d(axis.d2p(value) + 1) - value);
      return Number(value.toFixed(clamp(Math.ceil(-Math.log10(pixel)), 0, 100)));
    };
    const listed = corners.map(([x, y]) => `${rounded(xaxis, x)} ${rounded(yaxis, y)}`);
    const logs = (xaxis.type === "log" ? "x" : "") + (yaxis.type === "log" ? "y" : "");
    Atlas.pick(`${Filters.listed(meta.axes)}=polygon${logs && "-log"}${logs}(${listed})`);
  },

  /* Drops, one at a time, the corner whose triangle with its two neighbours is smallest. */
  simplified(corners, pixelsOf) {
    const kept = corners.map((corner) => ({ corner, pixels: pixelsOf(corner) }));
    const area = (_, place) => {
      const [a, b, c] = [-1, 0, 1].map((step) => kept.at((place + step) % kept.length).pixels);
      return Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]));
    };
    while (kept.length > Atlas.CORNERS) {
      const areas = kept.map(area);
      kept.splice(areas.indexOf(Math.min(...areas)), 1);
    }
    return kept.map(({ corner }) => corner);
  },

  resolve(factor) {
    View.change({ resolution: clamp(View.now.resolution * factor, ...Atlas.RESOLUTIONS) });
  },
};

for (const name of ["k", "theta"]) {
  Controls.bind(`atlas-${name}`, {
    show: (view, facts) => Controls.bindingOf(name).show(view, facts),
    hear: (value) => Controls.bindingOf(name).hear(value),
  });
  Controls.bind(`atlas-${name}-box`, {
    show: (view) => ({ value: String(view[name]) }),
    hear: (text) => Controls.type(`atlas-${name}-box`, name, text),
  });
}

Graphs.on("map", {
  hover: Atlas.point,
  select: Atlas.lasso,
  zoom: Atlas.ring,
  click(point) {
    Atlas.clicked = point.customdata;
    Atlas.point(point);
  },
});
Graphs.on("atlas-curves", { click: (point) => Sheet.open(Graphs.idsAt("atlas-curves", point)[0]) });
Panels.extend("core", { received: Atlas.ring });
Panels.extend("pointed", { received: Atlas.showPointed });

Object.assign(Actions, {
  pick: ({ of }) => Atlas.pick(of),
  coarser: () => Atlas.resolve(1 / 2),
  finer: () => Atlas.resolve(2),
});

document.addEventListener("pointermove", ({ target, clientX, clientY }) => {
  if (!target.closest?.("#map")) return;
  Object.assign(document.querySelector(".pointed").style, { left: `${clientX}px`, top: `${clientY}px` });
});
