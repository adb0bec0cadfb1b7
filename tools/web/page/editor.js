// The text editor, which is CodeMirror.
import { yaml, yamlLanguage } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { EditorView, basicSetup } from "codemirror";
import { completionFrom } from "./completion.js";
/** @import { JsonSchema } from "./completion.js" */
/** @import { Problem } from "./protocol.js" */

const SHADE = "color-mix(in srgb, var(--accent) 8%, transparent)";
const THEME = [
  EditorView.theme({
    ".cm-scroller": { font: "var(--mono)", fontSize: "12px", lineHeight: "1.5" },
    ".cm-cursor": { borderColor: "var(--text)" },
    ".cm-gutters, .cm-tooltip, .cm-panels": { background: "var(--panel)", borderColor: "var(--line)", color: "var(--quiet)" },
    ".cm-activeLine, .cm-activeLineGutter": { background: SHADE },
    ".cm-selectionBackground": { background: "color-mix(in srgb, var(--accent) 25%, transparent) !important" },
  }),
  syntaxHighlighting(HighlightStyle.define([
    { tag: tags.propertyName, color: "var(--accent)" },
    { tag: tags.string, color: "light-dark(#086343, #6fdcae)" },
    { tag: [tags.comment, tags.punctuation], color: "var(--quiet)" },
  ])),
];

export class Editor {
  /**
   * @param {HTMLElement} parent
   * @param {JsonSchema} jsonSchema
   * @param {(text: string) => void} onEdit
   */
  constructor(parent, jsonSchema, onEdit) {
    this.view = new EditorView({ parent });
    this.common = [
      basicSetup, THEME, lintGutter(),
      EditorView.contentAttributes.of({ "aria-label": "The schema's text", tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit(update.state.doc.toString())),
    ];
    this.yaml = [yaml(), yamlLanguage.data.of({ autocomplete: completionFrom(jsonSchema) })];
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  open(name, text) {
    const language = name.endsWith(".md") ? EditorView.lineWrapping : this.yaml;
    this.view.setState(EditorState.create({ doc: text, extensions: [this.common, language] }));
  }

  /** @param {Problem} problem */
  positionOf({ line, column }) {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    return from + [...text].slice(0, column - 1).join("").length;
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    const { state } = this.view;
    this.view.dispatch(setDiagnostics(state, problems.map((problem) => {
      const from = this.positionOf(problem);
      return { from, to: state.wordAt(from)?.to ?? from, severity: "error", message: `${problem.message}\n${problem.help}` };
    })));
  }

  /** @param {Problem} problem */
  goTo(problem) {
    this.view.dispatch({ selection: { anchor: this.positionOf(problem) }, scrollIntoView: true });
    this.view.focus();
  }
}
