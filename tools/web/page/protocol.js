// The messages between the page and its worker. src/session.rs has the other side of each request.

/** @typedef {{ folder: string, files: Record<string, string> }} Schema */
/** @typedef {{ file: string, line: number, column: number, message: string, help: string }} Problem */
/** @typedef {{ format: string | null, games: Record<string, string>, companion: string | null, problems: Problem[] }} Checked */
/** @typedef {{ do: string } & Record<string, unknown>} Request */
/** @typedef {{ name: string, size: number, content: Blob | Uint8Array<ArrayBuffer> }} Source A file. */
/** @typedef {Record<number, string>} Failed Why each of these steps of a call trapped. */
/** @typedef {{ id: number, request: Request, files: Source[], failed: Failed }} Call `files` are those that the request reads. */
/** @typedef {{ id: number, json?: Uint8Array<ArrayBuffer>, bytes?: Uint8Array<ArrayBuffer>, error?: string, failed?: Failed }} Reply */

export {};
