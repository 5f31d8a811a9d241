// Other checks meet a trait by chance. These make sure that every operation meets every trait in every run.
import type { WrittenCheck } from '../check';
import type { Data } from '../data';
import type { Probe } from '../probe';
import { CONTENT, type Dialect } from '../stage/dialect';
import { CREATIONS, HEALTH, MONITOR, SEARCH } from '../stage/request';
import { answers, atBothEnds, WORK } from './requests';
import { retrySequence } from './sequences';
import { together } from './together';

/** Makes a search or a creation invalid. */
const SPOILT = { type: 'none', count: 'none' };
const IN_PIECES: Dialect = ['request-in-pieces', 'answer-in-pieces'];

/** No trait in a group hides another, as escapes would hide a character that is cut in two. */
const GROUPS: Record<string, Dialect> = {
  'lower-case': ['lower-case-headers', 'encoded-query'],
  'upper-case': ['upper-case-headers', 'upper-case-answer', 'media-type'],
  chunks: ['chunked-request', 'chunked-answer', 'expect-continue'],
  pieces: IN_PIECES,
  escapes: ['escaped-request', 'escaped-answer'],
  spaces: ['spaced-request', 'spaced-answer', 'answer-until-close'],
  compression: ['compressed-answer', 'client-headers'],
  'one-connection': ['used-connection', 'no-accept'],
};

/** Each operation succeeds, is invalid, is refused, fails and succeeds again, each time with other data. */
async function tour(probe: Probe): Promise<void> {
  const next = (): Data => probe.data.next();
  for (const { draft, spoilt } of WORK) {
    const [first, invalid, last] = [next(), next(), next()];
    probe.given({ ...atBothEnds(first), orders: [{}, { status: 'fulfilled' }] }, first);
    await probe.send(draft(first), { data: first });
    await probe.send({ ...draft(invalid), with: spoilt }, { data: invalid });
    for (const status of [probe.choices.pick([404, 422]), probe.choices.pick([429, 500])]) {
      const failing = next();
      probe.given({ orderApi: [answers(status)] }, failing);
      await probe.send(draft(failing), { data: failing });
    }
    const { to } = draft(last);
    await probe.send(to === SEARCH ? { to, with: { type: undefined } } : draft(last), { data: last });
  }
  for (const to of [MONITOR, HEALTH]) await probe.send({ to });
}

export const DIALECT_CHECKS: WrittenCheck[] = [
  ...Object.entries(GROUPS).flatMap(([name, traits]): WrittenCheck[] => [
    {
      id: `dialect/${name}/operations`,
      title: `Every operation works alike in another dialect (${traits.join(', ')})`,
      covers: ['INPUT-2', 'INPUT-4', 'SEARCH-2', 'ERROR-3', 'ERROR-4'],
      dialect: [...traits, ...CONTENT],
      searches: true,
      run: tour,
    },
    {
      id: `dialect/${name}/monitor`,
      title: `A monitor works alike in another dialect (${traits.join(', ')})`,
      covers: ['MONITOR-2', 'MONITOR-4', 'MONITOR-6'],
      dialect: [...traits, ...CONTENT],
      waits: 'briefly',
      async run(probe) {
        await retrySequence(probe, 'POST /products', [], []);
        await probe.send({ to: 'POST /products' }, { data: probe.data.next() });
      },
    },
  ]),
  {
    id: 'launch/other-surroundings',
    title: 'Every operation works alike with other timeouts, in another time zone and locale',
    covers: ['LAUNCH-1', 'SEARCH-1', 'SEARCH-3', 'EVENT-5'],
    launch: 'second',
    exclusive: 'kafka',
    async run(probe) {
      await tour(probe);
      probe.dependencies.kafkaDoes([{ fault: 'silent' }]);
      await probe.send({ to: SEARCH });
    },
  },
  {
    id: 'dialect/pieces/side-by-side',
    title: 'Bodies and answers whose pieces arrive in turns do not get mixed up',
    covers: ['INPUT-4', 'SEARCH-2', 'CREATE-1'],
    dialect: [...IN_PIECES, 'other-scripts'],
    exclusive: 'all',
    searches: true,
    async run(probe) {
      for (const to of [...CREATIONS, SEARCH, ...CREATIONS, SEARCH])
        await together(probe, 4, (data, index) =>
          probe.send({ to, with: index === 2 ? SPOILT : {} }, { data, together: true }),
        );
    },
  },
];
