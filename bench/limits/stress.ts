// Three stresses of one shape: an ordinary load, a spell of trouble, and the ordinary load again.
import { atLeast, atMost, type Figure, note, percentile } from './figure';
import type { MeasuredService, MemorySample } from './measured-service';
import { type Answer, OpenLoop } from './open-loop';
import { probing } from './probing';
import { withRig } from './rig';

const STRESS_S = 60;
/** At its gentler rate the heap grows for most of a minute, which is too late to see it level off. */
const OVERLOAD_S = 180;
const WARM_UP_S = 10;
const AFTERWARDS_S = 20;
const PROMPT_MS = 250;

/** Capacity is made small, 100 requests at half a second each, so that one machine can offer ten times it. */
export function overload(): Promise<Figure[]> {
  return withRig({ delayMs: 500, settings: { MAX_IN_FLIGHT: '100' } }, async (service) => {
    const plan = { ordinary: 100, stressed: 2000, seconds: OVERLOAD_S };
    const { during, figures, unsent } = await stress(service, plan);
    const served = during.filter(({ status }) => status === 200).length;
    return [
      atLeast('Load against what it served', during.length / served, 10, '×'),
      atLeast('Served each second, of the 200 possible', served / OVERLOAD_S, 160),
      ...latency(
        '503',
        during.filter(({ status }) => status === 503),
        PROMPT_MS,
      ),
      atMost('Neither 200 nor 503, or not sent', during.filter(isOther).length + unsent, 0),
      ...figures,
    ];
  });
}

/** Default settings and a quick Order API: the limit is the processor, the sender's as well as the service's. */
export function flood(): Promise<Figure[]> {
  return withRig({}, async (service) => {
    const probes = probing(service.url);
    const { during, figures, unsent } = await stress(service, { ordinary: 500, stressed: 40_000, ...probes });
    const probesMs = await probes.timesMs();
    const got = (wanted: number) => during.filter(({ status }) => status === wanted);
    return [
      note('Sent each second', during.length / STRESS_S),
      note('Not sent each second, all connections being busy', unsent / STRESS_S),
      ...[200, 503, 429].map((status) =>
        note(`Answered ${status} each second`, got(status).length / STRESS_S),
      ),
      ...latency('200', got(200)),
      ...latency('503', got(503)),
      note('Time to /health on a new connection, median', percentile(probesMs, 50), 'ms'),
      atMost('Time to /health on a new connection, slowest', percentile(probesMs, 100), 10_000, 'ms'),
      atMost('Any other answer, or none', during.filter(isOther).length - got(429).length, 0),
      ...figures,
    ];
  });
}

/** At this load the searches that wait for Kafka fill `MAX_IN_FLIGHT`, so both kinds of 503 occur. */
export function kafkaFreeze(): Promise<Figure[]> {
  return withRig({}, async (service, kafka) => {
    const trouble = { begin: () => kafka.freeze(), end: () => kafka.thaw() };
    const { during, figures, unsent } = await stress(service, { ordinary: 1200, stressed: 1200, ...trouble });
    const refused = during.filter(({ status }) => status === 503);
    return [
      atLeast('Answered 503', (refused.length / during.length) * 100, 95, '%'),
      // KAFKA_PUBLISH_TIMEOUT_MS is 2000.
      ...latency(
        '503 from Kafka',
        refused.filter(({ code }) => code !== 'overloaded'),
        2000 + PROMPT_MS,
      ),
      ...latency(
        '503 from the cap',
        refused.filter(({ code }) => code === 'overloaded'),
        PROMPT_MS,
      ),
      atMost('Neither 200 nor 503, or not sent', during.filter(isOther).length + unsent, 0),
      ...figures,
    ];
  });
}

const isOther = ({ status }: Answer) => status !== 200 && status !== 503;

function latency(name: string, answers: Answer[], limitMs?: number): Figure[] {
  const times = answers.map(({ tookMs }) => tookMs);
  const [slow, slowMs] = [`Time to a ${name}, 99th percentile`, percentile(times, 99)];
  return [
    note(`Time to a ${name}, median`, percentile(times, 50), 'ms'),
    limitMs ? atMost(slow, slowMs, limitMs, 'ms') : note(slow, slowMs, 'ms'),
  ];
}

async function stress(
  service: MeasuredService,
  plan: { ordinary: number; stressed: number; seconds?: number; begin?: () => void; end?: () => void },
) {
  const load = new OpenLoop(service.url);
  const memory: MemorySample[] = [];
  const sampler = setInterval(
    () => memory.push({ atMs: performance.now(), mebibytes: service.residentMiB() }),
    250,
  );
  // A cold process cannot take its full load at once.
  await load.offer(plan.ordinary / 4, WARM_UP_S / 2);
  await load.offer(plan.ordinary, WARM_UP_S / 2);
  plan.begin?.();
  const { fromMs, toMs } = await load.offer(plan.stressed, plan.seconds ?? STRESS_S);
  plan.end?.();
  await load.offer(plan.ordinary, AFTERWARDS_S);
  clearInterval(sampler);
  await load.close();

  const thirdMs = (toMs - fromMs) / 3;
  const inThird = (samples: MemorySample[], part: number) =>
    samples
      .filter(({ atMs }) => Math.floor((atMs - fromMs) / thirdMs) === part)
      .map(({ mebibytes }) => mebibytes);
  const [before, first, second, third] = [-1, 0, 1, 2].map((part) => percentile(inThird(memory, part), 100));
  const failedAtMs = load.answers.filter(({ status }) => status !== 200).map(({ dueAtMs }) => dueAtMs);
  const lastFailureAtMs = percentile([toMs, ...failedAtMs, ...load.unsent], 100);
  const isDuring = (atMs: number) => atMs >= fromMs && atMs < toMs;

  return {
    during: load.answers.filter(({ dueAtMs }) => isDuring(dueAtMs)),
    unsent: load.unsent.filter(isDuring).length,
    figures: [
      note('Peak memory before', before, 'MiB'),
      note('Peak memory in the first third', first, 'MiB'),
      note('Peak memory in the second third', second, 'MiB'),
      note('Peak memory in the last third', third, 'MiB'),
      atMost(
        'Memory in the last third against the peak until then',
        third / Math.max(first, second),
        1.1,
        '×',
      ),
      ...['first', 'second', 'last'].map((name, part) =>
        note(
          `Live heap in the ${name} third, median`,
          percentile(inThird(service.liveHeap, part), 50),
          'MiB',
        ),
      ),
      // EVENT-6's time, asked of every stress.
      atMost('From its end until every search gets 200', (lastFailureAtMs - toMs) / 1000, 15, 's'),
    ],
  };
}
