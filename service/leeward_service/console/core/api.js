// The REST API, and its failures in plain words.

import { Emitter } from "./emitter.js";

const TIMEOUT_MS = 60_000;
const UNREACHABLE = 0;

/** For a failure with no reason from Leeward itself, such as a proxy's 502. */
function unexplained(status) {
  const isAway = status === UNREACHABLE || status > 500;
  return isAway ? "The Leeward server is not answering." : `The server answered with status ${status}.`;
}

export class ApiError extends Error {
  /** `fields` maps the name of each top-level field that was refused to the reason. */
  constructor(status, detail) {
    const problems = Array.isArray(detail) ? detail : [];
    const reason = (problem) => sentence(problem.msg);
    const told = problems.length ? problems.map(reason).join(" ") : detail && sentence(detail);
    super(status === 401 ? "You are signed out." : told || unexplained(status));
    this.status = status;
    this.fields = new Map(problems.map((problem) => [problem.loc[1], reason(problem)]));
  }
}

export function sentence(text) {
  const capital = /^[a-z]+[ ,]/.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
  return /[.?!]$/.test(capital) ? capital : `${capital}.`;
}

/** Emits "lost" when the server no longer accepts the cookie. */
export const session = new Emitter();

async function request(method, path, body) {
  let response, text;
  try {
    response = await fetch(`/api/v1${path}`, {
      method,
      headers: body && { "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new ApiError(UNREACHABLE);
  }
  const answer = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok) return answer;
  if (response.status === 401) session.emit("lost");
  throw new ApiError(response.status, answer?.detail);
}

export const api = {
  get: (path) => request("GET", path),
  post: (path, body) => request("POST", path, body),
  patch: (path, body) => request("PATCH", path, body),
  delete: (path) => request("DELETE", path),
};
