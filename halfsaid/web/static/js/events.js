// Follows a game's events. EventSource is not used, since it cannot send a token.

import { request, silence } from "./api.js";
import { patched } from "./patches.js";

const FIRST_RETRY_MILLISECONDS = 300;
const LAST_RETRY_MILLISECONDS = 4000;
// The server speaks every ten seconds.
const SILENCE_MILLISECONDS = 25000;

/** Until `signal` ends it. A hidden page lets go, so that the table sees who is away. */
export async function follow(path, signal, onreply, onlost) {
  let retry = FIRST_RETRY_MILLISECONDS;
  while (!signal.aborted) {
    const attempt = new AbortController();
    const stop = () => attempt.abort();
    signal.addEventListener("abort", stop, { signal: attempt.signal });
    addEventListener("offline", stop, { signal: attempt.signal });
    document.addEventListener("visibilitychange", stop, { signal: attempt.signal });
    try {
      if (!document.hidden) {
        for await (const reply of replies(path, attempt)) {
          retry = FIRST_RETRY_MILLISECONDS;
          onreply(reply);
        }
      }
    } catch (error) {
      if (error.status === undefined) throw error;
      if (!signal.aborted && !document.hidden) onlost(error);
    } finally {
      stop();
    }
    await nap(retry);
    retry = Math.min(2 * retry, LAST_RETRY_MILLISECONDS);
  }
}

/** Cut short when the network or the person comes back. */
function nap(milliseconds) {
  const over = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    addEventListener("online", resolve, { signal: over.signal });
    document.addEventListener("visibilitychange", resolve, { signal: over.signal });
  }).then(() => over.abort());
}

async function* replies(path, attempt) {
  let watchdog;
  const expectMore = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => attempt.abort(), SILENCE_MILLISECONDS);
  };
  try {
    expectMore();
    const response = await request(`${path}/events`, { signal: attempt.signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    let reply;
    for (;;) {
      const { value, done } = await reader.read().catch(silence);
      if (done) return;
      expectMore();
      const events = (unread + value).split("\n\n");
      unread = events.pop();
      for (const event of events) {
        const [, kind, data] = event.match(/^event: (\w+)\ndata: (.*)$/) ?? [];
        if (!kind) continue;
        reply = kind === "whole" ? JSON.parse(data) : patched(reply, JSON.parse(data));
        yield reply;
      }
    }
  } finally {
    clearTimeout(watchdog);
  }
}
