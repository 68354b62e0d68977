const FIRST_MS = 400;
const LONGEST_MS = 8000;

// Jittered, so that a restarted server does not get every judge back in the same instant.
export const backoff = (failures) => Math.min(FIRST_MS * 1.6 ** failures, LONGEST_MS) * (0.75 + Math.random() / 4);

// Moments at which a failed request is worth repeating at once.
export function whenWorthRetrying(retry) {
  addEventListener("online", () => retry());
  addEventListener("focus", () => retry());
}
