import { closest, distance } from 'fastest-levenshtein';
import { oneLine } from '../support/text';
import { headingText, lessonText, statusText, tableText } from './explain-text';
import { FAILURE_TOPICS, NOT_CAUSABLE, sourceOf, type Topic, TOPICS } from './lessons/topics';

export interface ExplainOptions {
  json?: boolean;
  /** Columns for a line of the timeline. */
  width?: number;
  signal?: AbortSignal;
}

const MAX_SUBJECT_CHARS = 60;
const DEFECT = `500 ${NOT_CAUSABLE} is a defect in this service. It cannot be caused from outside, so there is nothing to show.
No failure of a caller or a dependency is ever a 500. Report one with its X-Request-Id: the log has the rest.`;

const asJson = (value: unknown): string => JSON.stringify(value, null, 2);

function rowOf({ code, status, title, rule, lesson }: Topic): object {
  const taught = lesson && { why: lesson.why, next: lesson.next, file: sourceOf(lesson) };
  return { code, status, cause: title, rule, ...taught };
}

function unknownSubject(subject: string): Error {
  if (/^\d+$/.test(subject)) {
    const statuses = [...new Set(TOPICS.map(({ status }) => status))];
    return new Error(`The service never answers ${subject}. Try one of ${statuses.join(', ')}.`);
  }
  const codes = FAILURE_TOPICS.map(({ code = '' }) => code);
  const nearest = closest(subject, codes);
  const containing = subject.length < 3 ? [] : codes.filter((code) => code.includes(subject));
  const isTypo = containing.length === 0 && distance(subject, nearest) <= nearest.length / 2;
  const meant = isTypo ? [nearest] : containing;
  const hint = meant.length > 0 ? ` Did you mean ${meant.join(' or ')}?` : '';
  return new Error(`There is no code "${subject}".${hint} "product-bff explain" lists them all.`);
}

/** With no subject, the table. With a failure's status, its causes. With a code or a success, the thing live. */
export async function explain(
  given: string | undefined,
  { json, width = 120, signal }: ExplainOptions,
  print: (text: string) => void,
): Promise<void> {
  if (given === undefined) {
    const more = "A status's causes: product-bff explain 503\nA slow creation:   product-bff explain 202";
    print(json ? asJson(FAILURE_TOPICS.map(rowOf)) : `${tableText(FAILURE_TOPICS)}\n${more}`);
    return;
  }
  const subject = oneLine(given, MAX_SUBJECT_CHARS).toLowerCase().replace(/[_ ]/g, '-');
  const causes = FAILURE_TOPICS.filter(({ status }) => String(status) === subject);
  if (causes.length > 0) {
    print(json ? asJson(causes.map(rowOf)) : statusText(Number(subject), causes));
    return;
  }
  if (subject === NOT_CAUSABLE || subject === '500') {
    print(json ? asJson([]) : DEFECT);
    return;
  }
  const topic = TOPICS.find(({ code, status }) => (code ?? String(status)) === subject);
  if (!topic) throw unknownSubject(subject);

  const { lesson } = topic;
  if (!json) print(headingText(topic));
  if (!lesson) {
    if (json) print(asJson(rowOf(topic)));
    return;
  }
  // Only now, because the service takes a moment to load.
  const { showLive } = await import('./show-live.js');
  const showing = await showLive(topic, lesson, signal);
  const { timeline, answer, sections } = showing;
  const row = { ...rowOf(topic), next: sections.at(-1)?.[1], timeline, answer };
  print(json ? asJson(row) : lessonText(showing, sourceOf(lesson), width));
}
