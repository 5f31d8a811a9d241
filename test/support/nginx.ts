import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from './eventually';
import { freePort } from './free-port';
import { tool } from './tools';

export interface NginxOptions {
  /** Where requests go, such as `http://127.0.0.1:8090`. */
  upstream: string;
  /** How long it waits for an answer before it sends 504. nginx's own default is a minute. */
  timeoutMs?: number;
  /** A path such as `/shop`, which it serves under and takes off. Any other path gets its HTML 404. */
  prefix?: string;
}

export type Nginx = Awaited<ReturnType<typeof startNginx>>;

function configuration(site: string): string {
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  return `daemon off; master_process off; pid nginx.pid; error_log stderr crit;
    events { worker_connections 8192; }
    http {
      access_log off; ${folders.map((name) => `${name}_temp_path ${name};`).join(' ')}
      ${site}
    }`;
}

/** Debian's nginx as a reverse proxy with its default behaviour: one process, on a free loopback port. */
export async function startNginx({ upstream, timeoutMs = 60_000, prefix = '' }: NginxOptions) {
  const nginx = await startNginxWith(
    (port) => `server {
      listen 127.0.0.1:${port} backlog=4096;
      location ${prefix}/ { proxy_pass ${upstream}/; proxy_read_timeout ${timeoutMs}ms; }
    }`,
  );
  return { url: nginx.url + prefix, close: nginx.close };
}

/** `site` gives what a file in conf.d would hold. A relative path in it is under `dir`. */
export async function startNginxWith(site: (port: number) => string) {
  const program = tool('nginx/usr/sbin/nginx');
  const [dir, port] = [mkdtempSync(join(tmpdir(), 'nginx-')), await freePort()];
  writeFileSync(join(dir, 'nginx.conf'), configuration(site(port)));
  const child = spawn(program, ['-p', dir, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'pipe' });
  const ended = once(child, 'close');
  let log = '';
  child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)));

  function abandon(): void {
    child.kill('SIGKILL');
    rmSync(dir, { recursive: true, force: true });
  }
  async function close(): Promise<void> {
    process.off('exit', abandon);
    abandon();
    await ended;
  }
  process.once('exit', abandon);

  try {
    await eventually(async () => {
      const socket = connect(port, '127.0.0.1');
      await once(socket, 'connect').finally(() => socket.destroy());
    });
  } catch {
    await close();
    throw new Error(`nginx did not start:\n${log}`);
  }
  return { url: `http://127.0.0.1:${port}`, dir, close };
}
