import { readFileSync } from 'node:fs';

/** Linux reports CPU time in hundredths of a second. */
const TICK_MS = 10;

/** A process's memory and CPU time, all threads included, from /proc. */
export function usageOf(pid: number) {
  const proc = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const mebibytes = (field: string) =>
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(proc('status'))?.[1]) / 1024;
  return {
    residentMiB: () => mebibytes('VmRSS'),
    peakMiB: () => mebibytes('VmHWM'),
    cpuMs() {
      const [user, system] = proc('stat').split(') ')[1].split(' ').slice(11).map(Number);
      return (user + system) * TICK_MS;
    },
  };
}
