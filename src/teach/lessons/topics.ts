import { FAILURES, type FailureCode } from '../../service/errors/failures';
import { CALLERS_FAULT } from './callers-fault';
import { KAFKA } from './kafka';
import type { Lesson } from './lesson';
import { ORDER_API } from './order-api';
import { SERVICE } from './service';
import { SUCCESSES } from './successes';

/** Only a defect causes it, and the service has no switch that fakes one. */
export const NOT_CAUSABLE = 'internal-error' satisfies FailureCode;

/** A new failure does not compile until it has a lesson. */
const LESSONS: Record<Exclude<FailureCode, typeof NOT_CAUSABLE>, Lesson> = {
  ...CALLERS_FAULT,
  ...ORDER_API,
  ...KAFKA,
  ...SERVICE,
};

/** An answer that can be shown live, with its lesson. */
export interface Topic extends Lesson {
  status: number;
  code?: string;
  rule?: string;
  title: string;
}

const failures = Object.entries(FAILURES).flatMap(([code, { status, rule, cause }]): Topic[] =>
  code in LESSONS ? [{ ...LESSONS[code as keyof typeof LESSONS], code, status, rule, title: cause }] : [],
);
const successes = Object.entries(SUCCESSES).map(([status, lesson]) => ({
  ...lesson,
  status: Number(status),
}));

export const TOPICS: Topic[] = [...successes, ...failures].map((topic) => ({
  ...topic,
  file: `src/service/${topic.file}`,
}));

export const FAILURE_TOPICS = TOPICS.filter(({ code }) => code !== undefined);

export function topicOf(status: number, code: string | undefined): Topic | undefined {
  return TOPICS.find((topic) => topic.status === status && topic.code === code);
}
