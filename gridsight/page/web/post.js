// Requests to the server's own routes.

const UNREACHED = "Gridsight does not answer: check that it still runs, and try again.";

export class Unreached extends Error {}

/** Resolves with the reply's JSON. Rejects with an Error whose message is for the player. */
export async function post(path, body) {
  const response = await fetch(path, { method: "POST", body }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (response?.ok && reply) return reply;
  const cause = reply?.error?.replace(/\.$/, "");
  if (!cause) throw new Unreached(UNREACHED);
  throw new Error(`${cause[0].toUpperCase()}${cause.slice(1)}.`);
}
