import type { OrderApiSimulator } from '../../sandbox';
import { html } from '../../support/html';
import { timelineHtml } from '../../support/timeline/timeline-html';
import { fieldsOf } from '../../support/values';
import { type Section, sectionsOf } from '../lessons/fit';
import { sourceOf, topicOf } from '../lessons/topics';
import type { Dependencies } from '../rig';
import { type Answer, headerOf, type Request } from '../stage/http';
import { Stage } from '../stage/stage';
import { statusLine } from '../stage/watch-sandbox';
import { type Choice, MENUS, type Option } from './choices';
import { findings, isDoubled, tally } from './findings';

/** The markup is drawn here, by the code that draws the report's. */
export interface Ending {
  done: string;
  lesson: string;
}

const stockOf = (orderApi: OrderApiSimulator): number =>
  orderApi.products().reduce((sum, { inventory }) => sum + inventory, 0);

function lessonHtml(request: Request, first: Answer, last: Answer, found: string, doubled = false): string {
  // A monitor's 201 needs no lesson. Its 202 does.
  const taught = last.status === 201 ? first : last;
  const topic = topicOf(taught.status, headerOf(taught, 'Error-Code'));
  const { message } = fieldsOf(JSON.parse(last.body || '{}'));
  const sections: Section[] = [
    ['Its message', typeof message === 'string' ? message : ''],
    ...(topic?.lesson ? sectionsOf(topic.lesson, request, taught) : []),
    ['Behind the scenes', found],
  ];
  const tone = doubled || last.status >= 500 ? 'bad' : last.status >= 300 ? 'warn' : 'good';
  return html`<article class="lesson ${tone}" tabindex="-1" aria-labelledby="answer">
    <h3 id="answer">
      <span>${first !== last && '202, then '}${statusLine(last.status)}</span>
      ${topic?.code && html`<code>Error-Code: ${topic.code}</code>`}
    </h3>
    ${topic && html`<p>${topic.title}.</p>`}
    <dl>
      ${sections.map(
        ([heading, text]) =>
          text &&
          html`<dt>${heading}</dt>
            <dd>${text}</dd>`,
      )}
      ${
        topic?.lesson &&
        html`<dt>Decided in</dt>
          <dd><code>${sourceOf(topic.lesson)}</code></dd>`
      }
    </dl>
  </article>`.markup;
}

/** Gives the rules' handles, since a rule must not outlive its run. */
async function arrange(stage: Stage, options: Option[]): Promise<{ remove: () => void }[]> {
  const { orderApi, kafka } = stage;
  for (const { manners, away } of options) {
    orderApi.manners = { ...orderApi.manners, ...manners };
    if (!away) continue;
    await (away === 'kafka' ? kafka : orderApi).goAway();
    stage.note(away, 'refuses connections');
  }
  return options.flatMap(({ rules = [], kafkaRule }) => [
    ...rules.map((rule) => orderApi.script(rule)),
    ...(kafkaRule ? [kafka.script(kafkaRule)] : []),
  ]);
}

async function run(stage: Stage, { operation, text, key }: Choice): Promise<Ending> {
  const { orderApi } = stage;
  const request = MENUS.operation[operation].request(text, key.trim() ? { 'Idempotency-Key': key } : {});
  const earlier = orderApi.calls(`POST /${operation}s`);
  const stock = stockOf(orderApi);

  const first = await stage.send(request);
  const deferred = first.status === 202;
  const last = deferred ? await stage.follow(first) : first;
  const answer = deferred
    ? `202, then the monitor ended with ${last.status}`
    : `The answer is ${statusLine(last.status)}`;
  if (request.method === 'GET') {
    const waited = last.status === 200 && stage.events.some(({ kind }) => kind === 'ack');
    const found = waited
      ? 'The first product was published, and the 200 waited until Kafka had acknowledged it.'
      : '';
    return { done: `${answer}.`, lesson: lessonHtml(request, first, last, found) };
  }
  const creation = {
    noun: operation,
    earlier,
    calls: orderApi.calls(`POST /${operation}s`).slice(earlier.length),
    deferred,
    created: last.status === 201,
    stockTaken: stock - stockOf(orderApi),
  };
  const lesson = lessonHtml(request, first, last, findings(creation), isDoubled(creation));
  return { done: `${answer}: ${tally(creation)}.`, lesson };
}

/** Each run starts a service with its own settings. The orders and keys are in the dependencies, which last. */
export async function play(
  choice: Choice,
  dependencies: Dependencies,
  signal: AbortSignal,
  onTimeline: (markup: string) => void,
): Promise<Ending> {
  const options: Option[] = [
    MENUS.orderApi[choice.orderApi],
    MENUS.retries[choice.retries],
    MENUS.manners[choice.manners],
    MENUS.resends[choice.resends],
    MENUS.kafka[choice.kafka],
  ];
  const settings = Object.fromEntries(options.flatMap((option) => Object.entries(option.settings ?? {})));
  const { orderApi, kafka } = dependencies.sandbox;
  orderApi.manners = {};
  await Promise.all([orderApi.comeBack(), kafka.comeBack()]);

  return Stage.play(
    { settings, dependencies, signal, onEvent: (events) => onTimeline(timelineHtml(events).markup) },
    async (stage) => {
      const rules = await arrange(stage, options);
      return run(stage, choice).finally(() => rules.forEach((rule) => rule.remove()));
    },
  );
}
