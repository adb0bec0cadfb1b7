// The messages between the page and its worker. src/session.rs has the other side of each request.

/** @typedef {{ folder: string, files: Record<string, string> }} Schema */
/** @typedef {{ file: string, line: number, column: number, message: string, help: string }} Problem */
/** @typedef {{ format: string | null, games: Record<string, string>, problems: Problem[] }} Checked */
/** @typedef {{ do: string } & Record<string, unknown>} Request */
/** @typedef {{ id: number, request: Request, files: File[], failed?: Record<number, string> }} Call `files` are those that the request reads. */
/** @typedef {{ id: number, json?: Uint8Array<ArrayBuffer>, bytes?: Uint8Array<ArrayBuffer>, error?: string, progress?: number }} Reply */

export {};
