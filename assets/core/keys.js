/* The keyboard. The help lists whatever has been added here. */

const Keys = {
  rows: [],

  /* `acts` maps each key to a function of the event. They work on `tab`, which may be a list, or everywhere if null. */
  add(tab, label, meaning, acts) {
    Keys.rows.push({ tab, label, meaning, acts });
  },

  toggleHelp() {
    const dialog = document.getElementById("shortcuts");
    const line = ({ label, meaning }) =>
      element("tr", element("td", element("kbd", label)), element("td", meaning));
    const rows = [...Keys.rows.filter(({ tab }) => tab), ...Keys.rows.filter(({ tab }) => !tab)];
    document.getElementById("keys").replaceChildren(...rows.map(line));
    dialog.open ? dialog.close() : dialog.showModal();
  },

  /* Esc undoes one thing at a time, the innermost first. Dialogs and lists close themselves. */
  escape(target) {
    const popup = document.querySelector(".popup[open]");
    if (document.querySelector("dialog[open], .dash-dropdown-content")) return;
    if (target.matches("input")) target.blur();
    else if (popup) popup.open = false;
    else View.change(View.now.sheet ? { sheet: null } : { present: false });
  },

  showTab(number) {
    document.querySelectorAll(".tabs button")[number - 1]?.click();
  },

  hear(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const { target } = event;
    if (key === "Escape") return Keys.escape(target);
    if (key === "Enter" && target.matches(".table .ag-cell")) return Tables.enter(target);
    const isTyping = target.closest("input, [role=listbox], [role=dialog]");
    const isSteering = key.startsWith("Arrow") && target.closest("[role=slider], .table, .dash-dropdown");
    const isScrolling = ["ArrowUp", "ArrowDown"].includes(key) && !View.now.present;
    // AltGr, which some keyboards need for brackets, arrives as Ctrl and Alt together.
    const isChord = event.metaKey || event.ctrlKey !== event.altKey;
    if (isTyping || isSteering || isScrolling || isChord || !View.now.data) return;
    const applies = ({ tab, acts }) => (!tab || [tab].flat().includes(View.now.tab)) && Object.hasOwn(acts, key);
    const act = Keys.rows.find(applies)?.acts[key];
    if (!act) return;
    event.preventDefault();
    act(event);
  },
};

Keys.add(null, "1  2  3 …", "The tabs", Object.fromEntries([1, 2, 3, 4, 5].map((n) => [n, () => Keys.showTab(n)])));
Keys.add(null, "P", "Present; Esc leaves", { p: () => View.change({ present: !View.now.present }) });
Keys.add(null, "T", "Light or dark", { t: () => Actions.theme() });
Keys.add(null, "?", "These keys", { "?": Keys.toggleHelp });

// In the capturing phase, so that a list that is open has not yet closed itself on Esc.
document.addEventListener("keydown", Keys.hear, true);
