/** Starts something that runs for good, and closes it at Ctrl-C, SIGTERM or the end of its terminal. */
export async function runUntilStopped(start: () => Promise<{ close(): Promise<void> }>): Promise<void> {
  // Not `once`: under npm, one Ctrl-C arrives twice, and the second would cut the closing short.
  const stopped = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  const running = await start();
  await stopped;
  await running.close();
}
