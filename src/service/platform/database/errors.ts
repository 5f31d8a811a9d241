import { describeError } from '../observability/logger';

// SQLite's errors are told apart by their text, and PostgreSQL's by their code.

/** Why a database that can be read takes no writes. */
export type Refusal = 'read-only' | 'full';

export function refusalOf(error: unknown): Refusal | undefined {
  const { code = '' } = error as { code?: string };
  const text = describeError(error);
  if (['25006', '42501'].includes(code) || /readonly database/.test(text)) return 'read-only';
  return code === '53100' || /disk is full|disk I\/O error|ENOSPC/.test(text) ? 'full' : undefined;
}

/** Whether waiting may help, as in an outage. It does not with a wrong password, path, right or certificate. */
export function isTransient(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.some(isTransient);
  const { code = '', syscall = '' } = error as { code?: string; syscall?: string };
  return (
    ['connect', 'getaddrinfo', 'read', 'write'].includes(syscall) ||
    // A lost connection, a conflict, a lack of resources, a lock, or a server that is starting or stopping.
    /^(ECONNRESET|080|40|53|55P03|57)/.test(code) ||
    /is locked|disk is full|disk I\/O error|ENOSPC|timeout|Connection terminated|server login has been failing/i.test(
      describeError(error),
    )
  );
}
