// Keyboard shortcuts. They can be turned off, as single keys get in the way of speech input.

import { h } from "./dom.js";
import { dialog, option } from "./forms.js";

const TURNED_OFF = "claimstream.keys-off";
const MAY_REPEAT = ["j", "k"];
const TYPING_MS = 800;
const KEYS = [
  [["j", "k"], "Next and previous claim"],
  [["t"], "Take the claim, or release it"],
  [["a"], "Assign it, as an editor"],
  [["d"], "Dismiss it, or restore it"],
  [["u"], "Undo the last dismissal"],
  [["c"], "Confirm its verdict, with a note"],
  [["e"], "Correct its verdict, with a note"],
  [["s"], "Sign off its ruling, as an editor"],
  [["w"], "Withdraw its ruling"],
  [["/"], "Search"],
  [["Esc"], "Leave a field or a dialog"],
];

export function showKeys() {
  const submit = (data) => localStorage.setItem(TURNED_OFF, data.has("on") ? "" : "yes");
  dialog(
    { title: "Keys", action: "Done", submit },
    h(
      "dl.keys",
      KEYS.map(([keys, effect]) => [
        h(
          "dt",
          keys.map((key) => h("kbd", key)),
        ),
        h("dd", effect),
      ]),
    ),
    option("checkbox", "on", "yes", "Use these keys", !localStorage.getItem(TURNED_OFF)),
  );
}

/** On an Arabic or Hindi layout, a key counts as the Latin letter that is printed on it too. */
const keyOf = ({ key, code, shiftKey }) =>
  /^(?!\p{sc=Latin})[\p{L}\p{M}]$/u.test(key) && /^Key/.test(code) && !shiftKey ? code[3].toLowerCase() : key;

export function listenForKeys(keysOfView) {
  let typedAt = -Infinity; // words that miss their field must not run as shortcuts
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.target.matches("input, textarea, select")) {
      if (event.key !== "Escape") return;
      event.preventDefault();
      document.getElementById("view").focus();
      return;
    }
    const act = { "?": showKeys, ...keysOfView?.() }[keyOf(event)];
    if (/^[\p{L}\p{M}]$/u.test(event.key) && (!act || event.timeStamp - typedAt < TYPING_MS)) {
      typedAt = event.timeStamp;
      return;
    }
    if (!act || localStorage.getItem(TURNED_OFF) || (event.repeat && !MAY_REPEAT.includes(keyOf(event))))
      return;
    event.preventDefault();
    act();
  });
}
