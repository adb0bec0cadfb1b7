// The messages between the page and its worker. src/session.rs has the other side of each request.

/** @typedef {{ folder: string, files: Record<string, string> }} Schema */
/** @typedef {{ file: string, line: number, column: number, message: string, help: string }} Problem */
/** @typedef {{ format: string | null, games: Record<string, string>, problems: Problem[] }} Checked */
/** @typedef {{ do: string } & Record<string, unknown>} Request */
/** @typedef {{ id: number, request: Request, files: Blob[] }} Call `files` are those that the request reads. */
/** @typedef {{ id: number, answer?: unknown, bytes?: Uint8Array<ArrayBuffer>, error?: string, step?: number }} Reply */

export {};
