// The judging endpoints. Every failure is a RequestFailed.

import { prepareFor } from "./kinds.js";

const TIMEOUT_MS = 20000;

export class RequestFailed extends Error {
  constructor(status = 0) {
    super(`The request failed (${status || "no answer"})`);
    this.status = status;
    this.signedOut = [401, 403, 404].includes(status);
  }
}

// Read each time: signing in again in another tab replaces it.
const csrfToken = () => document.cookie.match(/(?:^|; )evalsite_csrf=([^;]*)/)?.[1] ?? "";

async function request(method, path, body) {
  let response;
  try {
    response = await fetch(`/api/v1/${path}`, {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: body && JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.status === 204) return null;
    if (response.status === 200) return await response.json();
  } catch {
    throw new RequestFailed();
  }
  throw new RequestFailed(response.status);
}

export class Api {
  #study;
  #asker;
  #query;

  // `member` says whom the page was made for: someone else may have signed in to this browser since.
  constructor({ study, member, purpose, question, query }) {
    this.#study = study;
    this.#asker = { member, purpose, ...(question && { question }) };
    this.#query = query ? { query } : {};
  }

  nextGrid(skip, options) {
    return this.#ask("POST", "grids/next", { skip: skip.join(","), ...this.#query, ...options }).then(prepareFor);
  }

  progress() {
    return this.#ask("GET", "progress");
  }

  ownGrids(page) {
    return this.#ask("GET", "grids", { page });
  }

  grid(id) {
    return request("GET", `grids/${id}`).then(prepareFor);
  }

  feedback(id) {
    return request("POST", `grids/${id}/feedback`);
  }

  async save({ grid, ...changes }) {
    const reply = await request("PUT", `grids/${grid}/judgements`, changes);
    // A proxy's own "200 OK" is no acknowledgement.
    if (!Array.isArray(reply?.stale)) throw new RequestFailed();
    return reply;
  }

  #ask(method, path, options) {
    return request(method, `studies/${this.#study}/${path}?${new URLSearchParams({ ...this.#asker, ...options })}`);
  }
}
