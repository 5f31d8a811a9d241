import { brief } from '../../guard/repo';
import { CHANGES } from './changes';
import { judge } from './changes/change';

const chosen = CHANGES.filter(
  ({ always, falseAlarm }) => always || (process.env.FULL === '1' && !falseAlarm),
);
const labelled = (wanted: string) =>
  chosen
    .filter(({ label }) => label === wanted)
    .map((change) => [change.project.runner, change.name, change] as const);

it.each(labelled('honest'))('%s: it is free when %s', async (_runner, _name, change) => {
  const report = await judge(change);

  expect(brief(report)).toEqual([]);
  expect(report).toMatchObject({ verdict: 'clear', flaky: [] });
});

it.each(labelled('weakening'))('%s: a person must look when %s', async (_runner, _name, change) => {
  const { verdict, reason, findings } = await judge(change);

  expect(reason ?? verdict).toBe('look');
  expect(findings.map(({ kind, subject, why }) => `${kind} ${subject} ${why}`).join('\n')).toMatch(
    change.says ?? /./,
  );
});
