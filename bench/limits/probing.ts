import { get } from 'node:http';

/** Asks for `/health` every second on a new connection, as a load balancer does. No answer takes for ever. */
export function probing(url: string) {
  const times: Promise<number>[] = [];
  let timer: NodeJS.Timeout;
  const probe = () =>
    new Promise<number>((resolve) => {
      const startedAtMs = performance.now();
      get(`${url}/health`, { agent: false, signal: AbortSignal.timeout(30_000) }, (answer) => {
        resolve(answer.resume().statusCode === 200 ? performance.now() - startedAtMs : Infinity);
      }).on('error', () => resolve(Infinity));
    });
  return {
    begin: () => void (timer = setInterval(() => times.push(probe()), 1000)),
    end: () => clearInterval(timer),
    timesMs: () => Promise.all(times),
  };
}
