interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

// kafkajs 2.2.4 schedules a look at its pending requests even when there are none, and each look schedules
// the next, 1 ms later: 4% of a core while idle (SAFE-5). Its version is pinned, and it is mended here at run
// time because a patch applied at install would miss users' installs.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- an internal file, which has no types
const { prototype } = require('kafkajs/src/network/requestQueue') as {
  prototype: RequestQueue;
};
const schedule = prototype.scheduleCheckPendingRequests;

function scheduleIfPending(this: RequestQueue): void {
  if (this.pending.length > 0) schedule.call(this);
}

export function mendIdleTimer(): void {
  prototype.scheduleCheckPendingRequests = scheduleIfPending;
}
