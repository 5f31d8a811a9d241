/** The work's result, or `undefined` if it takes longer. The work itself goes on. */
export function within<T>(timeoutMs: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), timeoutMs).unref();
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
