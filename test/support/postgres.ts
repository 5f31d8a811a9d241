import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from 'pg';
import { eventually } from './eventually';
import { freePort } from './free-port';

const INSTALLED = '/usr/lib/postgresql';
const START_TIMEOUT_MS = 60_000;

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;

/** A PostgreSQL cluster of its own, on a free loopback port, with its data in a temporary folder. */
export async function startPostgres({ withTls = false } = {}) {
  const [initdb, postgres] = [program('initdb'), program('postgres')];
  const dir = mkdtempSync(join(tmpdir(), 'postgres-'));
  const data = join(dir, 'data');
  const owner = unprivilegedUser();
  if (owner) chownSync(dir, owner.uid, owner.gid);
  const asOwner = { ...owner, cwd: dir, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
  const [port, password] = [await freePort(), randomBytes(12).toString('hex')];
  const urlOf = (database: string) => `postgres://bff:${password}@127.0.0.1:${port}/${database}`;

  let server: ChildProcess | undefined;
  let ended: Promise<unknown> = Promise.resolve();
  let databases = 0;
  const tls = withTls ? ['ssl=on', `ssl_cert_file=${dir}/server.crt`, `ssl_key_file=${dir}/server.key`] : [];
  const running = () => server?.pid !== undefined && server.exitCode === null && server.signalCode === null;

  /** Each connection has a process with a session of its own, so no process group reaches them all. */
  function signalAll(signal: NodeJS.Signals): void {
    if (!running()) return;
    // Stopped, it starts no new child while we list them.
    server!.kill('SIGSTOP');
    for (const pid of childrenOf(server!.pid!)) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has ended since it was listed.
      }
    }
    server!.kill(signal);
  }
  const remove = () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  function abandon(): void {
    signalAll('SIGKILL');
    remove();
  }
  process.once('exit', abandon);

  async function run(statement: string): Promise<void> {
    const client = new Client({ connectionString: urlOf('postgres'), connectionTimeoutMillis: 10_000 });
    // The call that is under way rejects with the same error.
    client.on('error', () => undefined);
    try {
      await client.connect();
      await client.query(statement);
    } finally {
      await client.end();
    }
  }

  const cluster = {
    url: urlOf('postgres'),
    /** Holds its socket, and with `withTls` its self-signed `server.crt`. */
    dir,

    /** Gives the URL of a new, empty database. */
    async createDatabase(): Promise<string> {
      const name = `bff_${++databases}`;
      await run(`create database ${name}`);
      return urlOf(name);
    },

    /** Starts it with the same port and data, unless it is running, and resolves when it answers queries. */
    async start(): Promise<void> {
      let log = '';
      if (!running()) {
        const settings = [
          'listen_addresses=127.0.0.1',
          `port=${port}`,
          `unix_socket_directories=${dir}`,
          ...tls,
        ];
        server = spawn(postgres, ['-D', data, ...settings.flatMap((setting) => ['-c', setting])], {
          ...asOwner,
          stdio: ['ignore', 'ignore', 'pipe'],
        });
        server.stderr!.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
        // The children share its stderr, so 'close' waits for them too.
        ended = once(server, 'close');
      }
      await eventually(() => (running() ? run('select 1') : ended), START_TIMEOUT_MS);
      if (!running()) throw new Error(`PostgreSQL did not start:\n${log}`);
    },

    /** An orderly shutdown, which ends open connections. */
    async stop(): Promise<void> {
      cluster.thaw();
      server?.kill('SIGINT');
      await ended;
    },

    /** As `kill -9` of all its processes. */
    async kill(): Promise<void> {
      signalAll('SIGKILL');
      await ended;
    },

    /** Connections stay open, and nothing is answered. */
    freeze: (): void => signalAll('SIGSTOP'),
    thaw: (): void => signalAll('SIGCONT'),

    async close(): Promise<void> {
      cluster.thaw();
      // Unlike SIGKILL, this gives back its shared memory.
      server?.kill('SIGQUIT');
      await ended;
      process.off('exit', abandon);
      remove();
    },
  };

  try {
    writeFileSync(join(dir, 'password'), password);
    if (owner) chownSync(join(dir, 'password'), owner.uid, owner.gid);
    const options = '--username=bff --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-sync';
    await promisify(execFile)(initdb, ['-D', data, ...options.split(' ')], asOwner);
    if (withTls) {
      const request =
        'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout server.key -out server.crt';
      await promisify(execFile)('openssl', request.split(' '), asOwner);
    }
    await cluster.start();
    return cluster;
  } catch (error) {
    await cluster.close();
    throw error;
  }
}

function program(name: string): string {
  const versions = existsSync(INSTALLED) ? readdirSync(INSTALLED).sort((a, b) => Number(b) - Number(a)) : [];
  const path = versions.map((version) => join(INSTALLED, version, 'bin', name)).find(existsSync);
  if (!path) throw new Error(`PostgreSQL's ${name} is not under ${INSTALLED}: run .ci/setup/postgres.sh.`);
  return path;
}

/** PostgreSQL refuses to run as root. */
export function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

function childrenOf(parent: number): number[] {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([, parentPid]) => parentPid === parent)
    .map(([pid]) => pid);
}
