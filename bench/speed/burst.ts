// 1,000 deferred creations at once, on this disk and on one whose every sync takes 20 ms longer.
// strace counts the syncs, and adds the delay.
import { readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Pool } from 'undici';
import { serving } from './contenders';
import { median } from './report';
import { type Rig, startRig } from './rig';
import { startServer } from './server';
import { SLOW_ORDER } from './workloads';

const [CREATIONS, SLOW_SYNC_MS, ROUNDS] = [1000, 20, 3];
const MAX_SLOWDOWN = 1.5;
const TRACE = join(tmpdir(), `product-bff-syncs-${process.pid}`);

async function burst(rig: Rig, delayMs: number) {
  const slowly = delayMs > 0 ? ['-e', `inject=fsync,fdatasync:delay_exit=${delayMs * 1000}`] : [];
  // With -D the service stays our child, so stopping it ends strace too.
  const strace = ['strace', '-Df', '--seccomp-bpf', '-o', TRACE, '-e', 'trace=fsync,fdatasync', ...slowly];
  const server = await startServer(serving(strace), rig.settings);
  const syncs = () => readFileSync(TRACE, 'utf8').split('sync(').length;
  const pool = new Pool(server.url);
  try {
    const [syncsBefore, startedAtMs] = [syncs(), performance.now()];
    const create = async () => {
      const { statusCode } = await pool.request({ ...SLOW_ORDER, method: 'POST' });
      if (statusCode !== 202) throw new Error(`Expected 202, found ${statusCode}.`);
    };
    await Promise.all(Array.from({ length: CREATIONS }, create));
    return { ms: performance.now() - startedAtMs, syncs: syncs() - syncsBefore };
  } finally {
    await Promise.all([pool.destroy(), server.stop()]);
    rmSync(TRACE);
  }
}

async function main() {
  const rig = await startRig();
  const disks = [0, SLOW_SYNC_MS].map((delayMs) => ({ delayMs, ms: [] as number[], syncs: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const disk of disks) {
      const { ms, syncs } = await burst(rig, disk.delayMs);
      disk.ms.push(Math.round(ms));
      disk.syncs.push(syncs);
    }
  }
  rig.close();

  for (const { delayMs, ms, syncs } of disks) {
    console.log(`+${delayMs} ms a sync: last 202 after ${ms.join(', ')} ms, and ${syncs.join(', ')} syncs`);
  }
  const slowdown = median(disks[1].ms) / median(disks[0].ms);
  console.log(`slow disk over this one: ${slowdown.toFixed(2)}`);
  process.exitCode = slowdown <= MAX_SLOWDOWN ? 0 : 1;
}

process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
void main();
