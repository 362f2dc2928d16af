/* Dash says nothing when a request fails, so a silent server is asked why. */

const Connection = {
  PROBE_MS: 2500,
  GIVE_UP_MS: 20000,

  async watch(panel, serial) {
    const started = performance.now();
    const isWaiting = () => panel.flight?.serial === serial;
    while (isWaiting()) {
      await new Promise((resolve) => setTimeout(resolve, Connection.PROBE_MS));
      const problem = isWaiting() && (await Connection.problem());
      if (!isWaiting() || !(problem || performance.now() > started + Connection.GIVE_UP_MS)) continue;
      Panels.mark("page", { state: "error", message: problem || "The server is slow to answer." });
      Connection.isLost = true;
      panel.flight = null;
      return Panels.refresh();
    }
    if (Connection.isLost && panel.shown?.serial >= serial) {
      Connection.isLost = false;
      Panels.mark("page", { state: "done" });
    }
  },

  async problem() {
    try {
      const response = await fetch(location.pathname, { cache: "no-store" });
      return response.status === 403 ? await response.text() : null;
    } catch {
      return "The server is not answering. Is it running?";
    }
  },
};
