import { existsSync } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { readSettings } from '../../service/platform/config/config';
import { loadEnvironment } from '../../service/platform/config/environment';
import { wholeNumber } from '../../service/platform/config/parsers';
import { Failure } from '../../service/errors/failure';
import type { Monitor } from '../../service/monitors/monitor';
import type { MonitorAdmin } from '../../service/monitors/monitor-admin';

const atLeast = (least: number) => (text: string) => {
  try {
    return wholeNumber(least)(text);
  } catch {
    throw new InvalidArgumentError(`Expected a whole number of at least ${least}.`);
  }
};

async function withAdmin<T>(work: (admin: MonitorAdmin) => Promise<T>): Promise<T> {
  const { DATABASE_URL: location } = readSettings(loadEnvironment(), ['DATABASE_URL']);
  // Opening a mistyped path would create an empty database, and report that nothing is pending.
  if (location.kind === 'sqlite' && !existsSync(location.path)) {
    throw new Error(`There is no database at ${location.path}. Set DATABASE_URL as it is for the service.`);
  }
  const database = new (await import('../../service/platform/database/database.js')).Database({
    DATABASE_URL: location,
  });
  const admin = new (await import('../../service/monitors/monitor-admin.js')).MonitorAdmin(database);
  try {
    await database.open();
    return await work(admin);
  } catch (error) {
    throw error instanceof Failure ? new Error(`${error.message} (${String(error.details.cause)})`) : error;
  } finally {
    await database.close();
  }
}

function summarise(monitor: Monitor): Record<string, string | number | null> {
  return {
    id: monitor.id,
    state: monitor.status === null ? 'pending' : 'unknown',
    status: monitor.status,
    path: monitor.path,
    subject: monitor.subject,
    createdAt: new Date(monitor.created_at_ms).toISOString(),
    attempts: monitor.attempts,
    idempotencyKey: monitor.idempotency_key,
    // An answer that came after the monitor had ended.
    createdId: monitor.created_id,
  };
}

function table(monitors: Monitor[]): string {
  const summaries = monitors.map(summarise);
  const rows = [
    Object.keys(summaries[0] ?? {}),
    ...summaries.map((row) => Object.values(row).map((cell) => String(cell ?? '') || '-')),
  ];
  const widths = rows.reduce<number[]>(
    (most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)),
    [],
  );
  return rows
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

async function list({ json, limit = 2 ** 31 - 2 }: { json?: boolean; limit?: number }): Promise<void> {
  const found = await withAdmin((admin) => admin.list(limit + 1));
  const monitors = found.slice(0, limit);
  if (json) {
    const rows = monitors.map((monitor) => ({
      ...summarise(monitor),
      body: JSON.parse(monitor.body) as unknown,
    }));
    console.log(JSON.stringify(rows, null, 2));
  } else
    console.log(
      monitors.length > 0 ? table(monitors) : 'No monitor is pending, and none has an unknown outcome.',
    );
  if (found.length > limit) console.error(`Only the first ${limit} are shown. Raise --limit for more.`);
}

async function retry(id: number): Promise<void> {
  const { ORDER_API_HONOURS_KEYS } = readSettings(loadEnvironment(), ['ORDER_API_HONOURS_KEYS']);
  const next = await withAdmin((admin) => admin.retry(id, ORDER_API_HONOURS_KEYS));
  const who =
    next === id ? `Monitor ${id}` : `Monitor ${id} stays as it ended. Monitor ${next} has its key and`;
  console.log(
    `${who} is due now. A running service makes the attempt, unless one is under way. Watch GET /monitor/${next}`,
  );
}

async function resolve(
  id: number,
  { created, notCreated }: { created?: number; notCreated?: true },
): Promise<void> {
  if (created === undefined && !notCreated)
    throw new Error('Say what you found: --created ID, or --not-created.');
  await withAdmin((admin) => admin.resolve(id, created ?? null));
  const resend = created === undefined ? 'is tried afresh' : `gets 201 with id ${created}`;
  console.log(`Recorded. Monitor ${id} stays as it ended; a resend under its caller's key ${resend}.`);
}

export function define(command: Command): void {
  command
    .summary('List creations that are pending or have an unknown outcome; retry or resolve one')
    .description('Look into the database that DATABASE_URL names, from the environment or .env.')
    .addHelpText(
      'after',
      '\nExample:\n  product-bff monitors --json\n  product-bff monitors retry 6120418853097431',
    );
  command
    .command('list', { isDefault: true })
    .description('List monitors with an unknown outcome, then pending ones, with their subjects and keys')
    .option('--json', 'print JSON, with each request body')
    .option('--limit <count>', 'show at most this many', atLeast(1))
    .addHelpText('after', '\nExample:\n  product-bff monitors list --limit 20')
    .action(list);
  command
    .command('retry')
    .description('Try a monitor again now, under the same idempotency key')
    .argument('<id>', "the monitor's id", atLeast(1))
    .addHelpText('after', '\nExample:\n  product-bff monitors retry 6120418853097431')
    .action(retry);
  command
    .command('resolve')
    .description('Record what you found in the Order API for an unknown outcome')
    .argument('<id>', "the monitor's id", atLeast(1))
    .addOption(
      new Option('--created <id>', 'it exists, with this id').argParser(atLeast(0)).conflicts('notCreated'),
    )
    .option('--not-created', 'it does not exist')
    .addHelpText('after', '\nExample:\n  product-bff monitors resolve 6120418853097431 --created 5028')
    .action(resolve);
}
