// Brings in a transcript, a file of posts or a reader's tip, after showing how it reads.

import { get } from "../api.js";
import { dotted, fill, h, page } from "../dom.js";
import { field, form, group, input, option, options } from "../forms.js";
import { importList, longText, problemList, upload } from "../imports.js";
import { clock, counted, exactly, number } from "../words.js";

const KINDS = [
  ["transcript", "A speech or a debate"],
  ["posts", "Posts"],
  ["tip", "A reader's tip"],
];
const SHOWN_CHARS = 300;

const listed = (counts) =>
  Object.entries(counts)
    .map(([name, count]) => `${name || "Not named"} (${number(count)})`)
    .join(", ");

function sample(post) {
  const text = [post.text, ...post.attachments.map((each) => each.text)].join(" ");
  return h(
    "li",
    dotted(
      post.speaker ?? post.author,
      post.offset != null && clock(post.offset),
      post.posted_at && exactly(post.posted_at),
      post.event !== "create" && post.event,
    ),
    h("p.said", text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS)}…` : text),
  );
}

function reading(found, kind) {
  const { format, post_count, is_complete, speakers, fields_used, rejected, rejected_count } = found;
  const fact = (name, value) => value && [h("dt", name), h("dd", value)];
  const noun = kind === "transcript" || found.posts[0]?.recording ? "passage" : "post";
  const fields = Object.entries(fields_used).map(([part, paths]) => `${part} from “${paths.join("”, “")}”`);
  return [
    h("h2", { tabindex: -1 }, "How it was read"),
    h(
      "dl.facts",
      fact("Read as", format),
      fact("Found", `${is_complete ? "" : "More than "}${counted(post_count, noun)}`),
      fact("Speakers", listed(speakers)),
      fact("Fields", fields.join("; ")),
      fact("Text left out", listed(found.text_passed_over)),
      fact("Not posts", listed(found.skipped)),
    ),
    rejected_count > 0 &&
      h(".problem", h("p", `${counted(rejected_count, "record")} cannot be read:`), problemList(rejected)),
    post_count > found.posts.length && h("p.meta", `The first ${found.posts.length}:`),
    h("ol.samples", found.posts.map(sample)),
  ];
}

export function adding() {
  const imports = importList(KINDS.map(([kind]) => kind));
  const warning = h(
    "p.notice",
    { hidden: true },
    "There is no evidence yet, so every claim will be unverified. ",
    h("a", { href: "#/evidence" }, "Add evidence"),
  );
  const text = longText("text", { rows: 8, oninput: () => (file.value = "") });
  const file = input("file", {
    type: "file",
    onchange: () => file.files.length && ((text.value = ""), fields.requestSubmit(look)),
  });
  const column = h("select", { name: "column", onchange: () => fields.requestSubmit(look) });
  const columnField = field("The text is in the field", column);
  const preview = h("section.stack.preview", { "aria-label": "Preview", hidden: true });
  const look = h("button.primary", "Preview");
  const go = h("button.primary", { hidden: true }, "Check it");
  let edits = 0;

  function showPreview(content) {
    fill(preview, content).hidden = !content;
    look.classList.toggle("primary", !content);
  }

  function onedit({ target }) {
    edits += 1;
    showPreview(null);
    go.hidden = true;
    if (target === text || target === file) (fill(column), (columnField.hidden = true));
  }

  function offerColumns({ fields_used, fields_ignored }) {
    const names = [...new Set([...Object.values(fields_used).flat(), ...fields_ignored])];
    if (column.options.length || !names.length) return;
    fill(column, options([["", "Found by itself"], ...names.map((name) => [`text=${name}`, name])]));
    columnField.hidden = false;
  }

  async function submit(data, button) {
    const [chosen] = file.files;
    if (!chosen && !text.value.trim()) throw new Error("Paste some text, or choose a file.");
    const values = Object.fromEntries(
      ["kind", "name", "date", "place", "speaker", "column"].map((name) => [name, data.get(name)?.trim()]),
    );
    values.name ||= chosen?.name;
    const [content, editsThen] = [chosen ?? new Blob([text.value]), edits];
    if (button === go) {
      await upload("posts", values, content);
      fields.reset();
      fields.elements.kind.value = values.kind;
      onedit({ target: text });
      return imports.showNewest();
    }
    const found = await upload("posts/preview", values, content);
    if (edits !== editsThen) return;
    showPreview(reading(found, values.kind));
    offerColumns(found);
    go.hidden = !found.post_count;
    preview.firstChild.focus({ preventScroll: true });
    preview.scrollIntoView({ block: "nearest" });
  }

  columnField.hidden = true;
  const fields = form(
    submit,
    group(
      "What is it?",
      KINDS.map(([value, label], index) => option("radio", "kind", value, label, !index)),
    ),
    field("Paste it", text),
    field("Or choose a file", file, [
      "Text, Word, PDF, captions, CSV, Excel, JSON or a platform's export. ",
      imports.limit,
    ]),
    h(
      ".fields.four",
      field("Name", input("name", { maxlength: 150 }), "Titles the report"),
      field("Speaker", input("speaker", { maxlength: 100 }), "If the text names none"),
      field("Date", input("date", { type: "date" }), "For “last year”"),
      field("Place", input("place", { maxlength: 100 }), "For “here”"),
    ),
    columnField,
    preview,
    h(".line", look, go),
  );
  fields.addEventListener("input", onedit);
  return {
    element: page(
      "Add",
      "Bring in a transcript, posts or a tip. You see how it was read before it is checked.",
      warning,
      h(".card", fields),
      imports.element,
    ),
    async refresh() {
      const [{ collections }] = await Promise.all([get("evidence"), imports.refresh()]);
      warning.hidden = collections.length > 0;
    },
  };
}
