/* Streams dropped or chosen files to the server (see callbacks/serving/uploads.py), with progress. */

const Uploads = {
  AT_ONCE: 4,
  // The most that the server takes in one request: PIECE_BYTES in corrset/server/uploads.py.
  PIECE_BYTES: 2 ** 20,
  // Aborts the upload that is under way, if there is one.
  current: null,

  choose(extending) {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = () => Uploads.send([...input.files].map((file) => [file.name, file]), extending);
    input.click();
  },

  /* [name, file] for every file in a dropped item, which may be a folder. */
  async filesOf(entry) {
    // Hidden files are never read as data, and a folder such as .git should not leave the machine.
    if (entry.name.startsWith(".")) return [];
    if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...r) => entry.file(...r))]];
    const reader = entry.createReader();
    const files = [];
    for (let batch; (batch = await new Promise((...r) => reader.readEntries(...r))).length; ) {
      files.push(...(await Promise.all(batch.map(Uploads.filesOf))).flat());
    }
    return files;
  },

  /* Upload and open `files`, as more files for the data set `extending` if that is given. */
  async send(files, extending = "") {
    const corrected = [Opening.candidate, View.now].find((view) => extending && view?.data === extending);
    Panels.cancel("open");
    const upload = (Uploads.current = new AbortController());
    const size = files.reduce((sum, [, file]) => sum + file.size, 0);
    let key;
    let sent = 0;
    const report = (bytes) => {
      sent += bytes;
      const message = `Uploading ${(sent / 1e6).toFixed(1)} of ${(size / 1e6).toFixed(1)} MB`;
      if (!upload.signal.aborted) Panels.mark("open", { state: "pending", message, fraction: sent / (size || 1) });
    };
    try {
      report(0);
      const query = new URLSearchParams({ size, count: files.length, extending });
      ({ key } = await Uploads.request("POST", `uploads?${query}`));
      const queue = files.values();
      const sendSome = async () => {
        for (const [name, file] of queue) await Uploads.sendFile(key, name, file, upload.signal, report);
      };
      await Promise.all(Array.from({ length: Uploads.AT_ONCE }, sendSome));
      await Uploads.request("POST", `uploads/${key}`, { signal: upload.signal });
      Uploads.current = null;
      Opening.open({ ...pick(corrected ?? {}, ["read", "prepare", "catalog"]), data: key });
    } catch (error) {
      if (!upload.signal.aborted) Panels.mark("open", { state: "error", message: error.message });
      upload.abort();
      if (key) Uploads.request("DELETE", `uploads/${key}`).catch(() => {});
    }
  },

  /* In pieces, so that the server never has to take in a large request. */
  async sendFile(key, name, file, signal, report) {
    let offset = 0;
    do {
      const body = file.slice(offset, offset + Uploads.PIECE_BYTES);
      await Uploads.request("PUT", `uploads/${key}?${new URLSearchParams({ name, offset })}`, { body, signal });
      report(body.size);
      offset += body.size;
    } while (offset < file.size);
  },

  cancel() {
    Uploads.current?.abort();
  },

  async remove(key) {
    await Uploads.request("DELETE", `uploads/${key}`).catch(() => {});
    Opening.open(View.now.data === key ? {} : View.now);
  },

  async request(method, address, more) {
    const response = await fetch(address, { method, ...more }).catch(() => {
      throw new Error("The upload was cut off. Is the server running?");
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  },
};

Object.assign(Actions, {
  choose: () => Uploads.choose(),
  extend: ({ of }) => Uploads.choose(of),
  remove: ({ of }) => Uploads.remove(of),
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.documentElement.toggleAttribute("data-dropping", type === "dragover");
    if (type !== "drop") return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? Uploads.filesOf(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    Uploads.send((await Promise.all(found)).flat());
  });
}
