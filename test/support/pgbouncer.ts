import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from './eventually';
import { freePort } from './free-port';
import { unprivilegedUser } from './postgres';
import { tool } from './tools';

/** Debian's PgBouncer, pooling transactions, in front of the database that the URL names. */
export async function startPgBouncer(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const [dir, port] = [mkdtempSync(join(tmpdir(), 'pgbouncer-')), await freePort()];
  // It refuses to run as root, and another user may not reach the tools' folder.
  chmodSync(dir, 0o755);
  copyFileSync(tool('pgbouncer/usr/sbin/pgbouncer'), join(dir, 'pgbouncer'));
  writeFileSync(join(dir, 'users'), `"${url.username}" "${url.password}"\n`);
  writeFileSync(
    join(dir, 'pgbouncer.ini'),
    `[databases]\n* = host=127.0.0.1 port=${url.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\n` +
      'unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\n',
  );
  const child = spawn('./pgbouncer', ['pgbouncer.ini'], { ...unprivilegedUser(), cwd: dir, stdio: 'ignore' });
  const ended = once(child, 'close');
  await eventually(async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect').finally(() => socket.destroy());
  });
  url.port = String(port);
  return {
    url: url.href,
    async close() {
      child.kill('SIGKILL');
      await ended;
      rmSync(dir, { recursive: true });
    },
  };
}
