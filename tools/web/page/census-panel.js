// A census of a folder. It has a worker of its own, so the rest of the page goes on and Cancel can end it at once.
import { $, counted, element } from "../../hex-view/assets/dom.js";
import { isManifest, takeCensus } from "./census.js";
import { Engine } from "./engine.js";
import { download, input, onPicked, select } from "./ui.js";
/** @import { SchemaPanel } from "./schema-panel.js" */

/** @typedef {{ check: string, game: string | null, level: string, verdict: string, reason: string }} Judgement */
/** @typedef {{ judgement: Judgement, says: string, counterexamples: string[] }} Row */
/** @typedef {{ format: string, files: number, rows: Row[] }} Assessed The worst verdicts come first. */
/** @typedef {{ formats: Assessed[], skipped: number, unreadable: number, faults: string[] }} Summary */

const PROGRESS_INTERVAL_MS = 100;

/**
 * @param {string} title
 * @param {HTMLElement} content
 */
function section(title, content, isAlarming = false) {
  const details = element("details", "", "", { open: isAlarming });
  details.append(element("summary", isAlarming ? "alarm" : "", title), content);
  return details;
}

/** @param {string[][]} rows The first is the heading. */
function table(rows) {
  const whole = element("table", "");
  for (const row of rows) {
    whole.appendChild(element("tr", "")).append(...row.map((text) => element(row === rows[0] ? "th" : "td", "", text)));
  }
  return whole;
}

/** @param {Assessed} assessed */
function verdictsOf({ format, files, rows }) {
  /** @param {Row} row */
  const cells = ({ judgement: { check, game, level, reason }, says, counterexamples }) =>
    [`${check}\n${says}`, game ?? "", level, [reason, ...counterexamples].join("\n")];
  const sections = [...new Set(rows.map(({ judgement }) => judgement.verdict))].map((verdict) => {
    const own = rows.filter(({ judgement }) => judgement.verdict === verdict).map(cells);
    return section(`${verdict}: ${own.length}`, table([["Check", "Game", "Level", "Why"], ...own]), verdict === "refuted");
  });
  return [element("h2", "", `${format}: ${counted(files, "file")}`), ...sections];
}

export class CensusPanel {
  /** @param {SchemaPanel} schemas */
  constructor(schemas) {
    this.schemas = schemas;
    /** @type {Engine | undefined} The worker of the census that is running, or of the next one. */
    this.engine = undefined;
    onPicked("pickFolder", (files) => this.take(files));
    $("cancel").onclick = () => this.engine?.stop("The census was cancelled.");
  }

  /** Starts a worker with the site's schemas, so that this is done by the time that a folder is picked. */
  prepare() {
    if (this.engine && !this.engine.ended) return this.engine;
    this.engine = new Engine(location.href);
    // If this fails, so does the census, which then says why.
    this.engine.call({ do: "check", schemas: [...this.schemas.drafts.bundled.values()] }).catch(() => {});
    return this.engine;
  }

  listGames() {
    const chosen = select("game").value;
    const games = Object.assign({ "": "Game from corpus.yaml, or none" }, ...[...this.schemas.checked.values()].map(({ games }) => games));
    select("game").replaceChildren(...Object.entries(games).map(([id, title]) => new Option(title, id, false, id === chosen)));
  }

  /** @param {boolean} isRunning */
  showRunning(isRunning) {
    $("progress").hidden = $("cancel").hidden = !isRunning;
    input("pickFolder").disabled = isRunning;
  }

  /** @param {File[]} picked */
  async take(picked) {
    const files = picked.filter((file) => !isManifest(file));
    const flags = { game: select("game").value || null, origin: select("origin").value || null, complete: input("complete").checked };
    const only = input("only").checked ? this.schemas.folder : null;
    const engine = this.prepare();
    let done = 0;
    const showProgress = () => {
      Object.assign($("progress"), { max: files.length, value: done });
      $("summary").textContent = `Read ${done.toLocaleString("en")} of ${counted(files.length, "file")}.`;
    };
    $("verdicts").replaceChildren();
    $("saveReport").hidden = true;
    showProgress();
    const timer = setInterval(showProgress, PROGRESS_INTERVAL_MS);
    this.showRunning(true);
    try {
      const { drafts } = this.schemas;
      const edited = drafts.folders.filter((folder) => drafts.editedFiles(folder).length);
      await engine.call({ do: "check", schemas: edited.map((folder) => drafts.schema(folder)) });
      const order = { do: "census", ...flags, only, bundled: [...drafts.bundled.values()] };
      const companionEndings = [...this.schemas.checked.values()].flatMap(({ companion }) => companion ?? []);
      /** @type {{ answer: Summary, bytes: Uint8Array<ArrayBuffer> }} */
      const { answer, bytes } = await takeCensus(engine, order, picked, companionEndings, (count) => (done = count));
      $("summary").textContent = [
        `Read ${counted(files.length, "file")}, of which ${answer.skipped.toLocaleString("en")} had no known format.`,
        answer.formats.every(({ rows }) => rows.length) ? "" : "A format has verdicts only from retail files of a game that it names.",
      ].join(" ");
      const faults = section(counted(answer.unreadable, "unreadable file"), table([["Fault"], ...answer.faults.map((fault) => [fault])]), true);
      $("verdicts").append(...(answer.unreadable ? [faults] : []), ...answer.formats.flatMap(verdictsOf));
      $("saveReport").onclick = () => download("census.json", bytes);
      $("saveReport").hidden = false;
    } catch (error) {
      $("summary").textContent = /** @type {Error} */ (error).message;
    } finally {
      clearInterval(timer);
      engine.stop("The census has ended.");
      this.showRunning(false);
    }
  }
}
