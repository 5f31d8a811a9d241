import { type Html, html } from '../../support/html';
import { counted } from '../../support/text';
import { timelineHtml } from '../../support/timeline/timeline-html';
import { topicOf } from '../lessons/topics';
import { type Answer, headerOf } from '../stage/http';
import { Stage } from '../stage/stage';
import { statusLine } from '../stage/watch-sandbox';
import { type Behaviour, type Choice, KAFKA, OPERATIONS, ORDER_API, RETRIES } from './choices';

/** One line of the stream to the page. The markup is drawn here, by the code that draws the report's. */
export type Update = { timeline: string } | { lesson: string } | { done: string } | { error: string };

const FAULTS_THAT_DEFER: Choice['orderApi'][] = ['late', 'hangs', 'drops'];

function lessonHtml(answer: Answer): Html {
  const topic = topicOf(answer.status, headerOf(answer, 'Error-Code'));
  const tone = answer.status >= 500 ? 'bad' : answer.status >= 300 ? 'warn' : 'good';
  return html`<article class="lesson ${tone}">
    <h3>
      <span>${statusLine(answer.status)}</span> ${topic?.code && html`<code>Error-Code: ${topic.code}</code>`}
    </h3>
    ${
      topic &&
      html`<p>${topic.title}.</p>
        <dl>
          <dt>Why ${topic.status}</dt>
          <dd>${topic.why}</dd>
          <dt>What a client does</dt>
          <dd>${topic.next}</dd>
          <dt>Decided in</dt>
          <dd><code>${topic.file}</code></dd>
        </dl>`
    }
  </article>`;
}

/** Each run has a service and a sandbox of its own, so no fault or monitor leaks into another, or into the demo. */
export function play(choice: Choice, signal: AbortSignal, send: (update: Update) => void): Promise<void> {
  const request = OPERATIONS[choice.operation].request(choice.text);
  const mayRetry = request.method === 'POST' && FAULTS_THAT_DEFER.includes(choice.orderApi);
  const first: Behaviour = ORDER_API[choice.orderApi];
  const retries: Behaviour = RETRIES[mayRetry ? choice.retries : 'works'];
  const kafka: Behaviour = KAFKA[choice.kafka];
  const settings = {
    ...((first.slow ?? retries.slow) && { ORDER_API_TIMEOUT_MS: '1000' }),
    ...(kafka.slow && { KAFKA_PUBLISH_TIMEOUT_MS: '2000' }),
    ...(retries.slow && { MONITOR_DEADLINE_MS: '4000' }),
  };

  return Stage.play(
    { settings, signal, onEvent: (events) => send({ timeline: timelineHtml(events).markup }) },
    async (stage) => {
      for (const behaviour of [first, retries, kafka]) await behaviour.arrange?.(stage);
      const answer = await stage.send(request);
      send({ lesson: lessonHtml(answer).markup });
      if (answer.status !== 202) {
        send({ done: `The answer is ${statusLine(answer.status)}.` });
        return;
      }

      const end = await stage.follow(answer);
      if (end.status !== 201) send({ lesson: lessonHtml(end).markup });
      const calls = stage.orderApi.calls().filter(({ method }) => method === 'POST');
      const stored = calls.filter(({ storedId }) => storedId !== undefined).length;
      const tally = `${counted(calls.length, 'attempt')}, ${counted(stored, choice.operation)} stored`;
      send({ done: `202, then the monitor ended with ${end.status}: ${tally}.` });
    },
  );
}
