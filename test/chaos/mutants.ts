/** Broken services, to show that the run and its checker can fail. See ../mutants/build-mutant.js. */
export const MUTANTS: Record<string, { file: string; find: string; replace: string }[]> = {
  'skips-the-write': [
    { file: 'monitors/creations.ts', find: 'await this.monitors.add(monitor);', replace: '' },
  ],
  'changes-the-key': [
    {
      file: 'monitors/monitor.ts',
      find: 'idempotencyKey: monitor.idempotency_key',
      replace: 'idempotencyKey: crypto.randomUUID()',
    },
  ],
  // These two are right for as long as the database and Kafka are up, so only the faults can expose them.
  'ignores-a-failed-write': [
    {
      file: 'monitors/creations.ts',
      find: 'await this.monitors.add(monitor);',
      replace: 'await this.monitors.add(monitor).catch(() => undefined);',
    },
  ],
  'ignores-a-failed-publication': [
    {
      file: 'events/publisher.ts',
      find: 'if (failure) reject(failure);',
      replace: 'if (failure) resolve();',
    },
  ],
};
