// The judging endpoints. Every failure is a RequestFailed.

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
  constructor({ study, member }) {
    this.study = study;
    this.member = member;
  }

  // `member` says whom the page was made for: someone else may have signed in to this browser since.
  nextGrid(skip) {
    const query = new URLSearchParams({ member: this.member, skip: skip.join(",") });
    return request("POST", `studies/${this.study}/grids/next?${query}`);
  }

  progress() {
    return request("GET", `studies/${this.study}/progress?member=${this.member}`);
  }

  async save({ grid, revision, grades, done }) {
    const reply = await request("PUT", `grids/${grid}/judgements`, { revision, grades, done });
    // A proxy's own "200 OK" is no acknowledgement.
    if (!Array.isArray(reply?.stale)) throw new RequestFailed();
    return reply;
  }
}
