/* Streams dropped or chosen files to the server (see callbacks/uploads.py), with progress. */

const Uploads = {
  AT_ONCE: 4,

  choose(extending) {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = () => Uploads.send([...input.files].map((file) => [file.name, file]), extending);
    input.click();
  },

  /* [name, file] for every file in a dropped item, which may be a folder. */
  async filesOf(entry) {
    if (entry.name.startsWith(".")) return [];
    if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...r) => entry.file(...r))]];
    const reader = entry.createReader();
    const files = [];
    for (let batch; (batch = await new Promise((...r) => reader.readEntries(...r))).length; ) {
      files.push(...(await Promise.all(batch.map(Uploads.filesOf))).flat());
    }
    return files;
  },

  async send(files, extending = "") {
    const size = files.reduce((sum, [, file]) => sum + file.size, 0);
    const sent = new Map();
    let key;
    let failed = false;
    const report = (name, bytes) => {
      const total = (sent.total = (sent.total ?? 0) + bytes - (sent.get(name) ?? 0));
      sent.set(name, bytes);
      const message = `Uploading ${(total / 1e6).toFixed(1)} of ${(size / 1e6).toFixed(1)} MB`;
      if (!failed) Panels.mark("open", { state: "pending", message, fraction: total / (size || 1) });
    };
    try {
      View.candidate = null;
      report("", 0);
      const query = new URLSearchParams({ size, count: files.length, extending });
      ({ key } = await Uploads.request("POST", `uploads?${query}`));
      const queue = files.values();
      const sendSome = async () => {
        for (const [name, file] of queue) {
          const address = `uploads/${key}?${new URLSearchParams({ name })}`;
          await Uploads.request("PUT", address, file, (bytes) => report(name, bytes));
        }
      };
      await Promise.all(Array.from({ length: Uploads.AT_ONCE }, sendSome));
      await Uploads.request("POST", `uploads/${key}`);
      View.open({ data: key });
    } catch (error) {
      failed = true;
      Panels.mark("open", { state: "error", message: error.message });
      Controls.show();
      if (key) Uploads.request("DELETE", `uploads/${key}`).catch(() => {});
    }
  },

  async remove(key) {
    await Uploads.request("DELETE", `uploads/${key}`).catch(() => {});
    View.open(View.now.data === key ? {} : View.now);
  },

  /* XMLHttpRequest, because fetch cannot tell how much it has sent. */
  request(method, address, body, onProgress) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open(method, address);
      request.upload.onprogress = (event) => onProgress?.(event.loaded);
      request.onerror = () => reject(new Error("The upload was cut off. Is the server running?"));
      request.onload = () =>
        request.status === 200
          ? resolve(JSON.parse(request.responseText))
          : reject(new Error(request.responseText));
      request.send(body);
    });
  },
};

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
