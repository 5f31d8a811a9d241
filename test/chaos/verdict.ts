import { check, VIOLATIONS } from './checker';
import { gaps, tally } from './coverage';
import { type History, only } from './history';

const EXAMPLES = 3;

export function verdictOn(history: History): { passed: boolean; text: string } {
  const [{ seed, database, nginx, rude, ignoresKeys, captureBroker, mutant }] = only(history, 'run');
  const [{ atMs }] = only(history, 'end');
  const [violations, untested, seen] = [check(history), gaps(history), tally(history)];
  const row = (count: number, what: string) => `${count.toLocaleString('en').padStart(8)}  ${what}`;
  const sum = (field: 'made' | 'hit') => seen.faults.reduce((total, fault) => total + fault[field], 0);
  const setup = [
    database === 'postgres' ? 'Three replicas on PostgreSQL' : 'One replica on SQLite',
    nginx && 'through nginx',
    rude && 'rude manners',
    ignoresKeys && 'keys ignored',
    captureBroker && 'the capture broker',
    `seed ${seed}`,
    mutant && `mutant ${mutant}`,
  ];

  const lines = [
    `${setup.filter(Boolean).join(', ')}, ${Math.round(atMs / 1000)} s`,
    row(seen.creations, `creations, ${seen.keyed} with a key, of which ${seen.resent} were sent again`),
    row(seen.created, 'answered 201'),
    row(seen.deferred, `answered 202, and ${seen.completed} monitors ended with 201`),
    row(seen.creations - seen.created - seen.deferred, 'answered neither'),
    row(seen.cutOff, 'had a request that got no answer'),
    row(seen.orders, 'orders in the Order API'),
    row(seen.listed, 'listed as pending or unknown'),
    row(seen.searches, `searches, of which ${seen.found} answered 200`),
    row(sum('made'), `faults, of which ${sum('hit')} hit work under way`),
    ...seen.faults.map(({ kind, made, hit }) => `${' '.repeat(12)}${kind}: ${hit} of ${made}`),
    '',
    ...Object.entries(VIOLATIONS).flatMap(([kind, meaning]) => {
      const found = violations.filter((violation) => violation.kind === kind);
      const examples = found.slice(0, EXAMPLES).map(({ detail }) => `${' '.repeat(12)}${detail}`);
      return [row(found.length, `${kind}: ${meaning}`), ...examples];
    }),
    '',
  ];
  if (violations.length > 0) lines.push('FAILED');
  else if (untested.length > 0) lines.push('NO PROOF: the run tested too little.', ...untested);
  else lines.push('PASSED');
  return { passed: violations.length + untested.length === 0, text: lines.join('\n') };
}
