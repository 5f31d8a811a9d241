import { FAILURES, type FailureCode } from '../../service/errors/failures';
import { CALLERS_FAULT } from './callers-fault';
import { KAFKA } from './kafka';
import type { Lesson } from './lesson';
import { ORDER_API } from './order-api';
import { SERVICE } from './service';
import { SUCCESSES } from './successes';

/** Only a defect causes it, and the service has no switch that fakes one. */
export const NOT_CAUSABLE = 'internal-error' satisfies FailureCode;

/** A lesson is optional. A failure with none is listed, and cannot be shown live. */
const LESSONS: Partial<Record<FailureCode, Lesson>> = {
  ...CALLERS_FAULT,
  ...ORDER_API,
  ...KAFKA,
  ...SERVICE,
};

/** An answer that the service can give. */
export interface Topic {
  status: number;
  code?: string;
  rule?: string;
  title: string;
  lesson?: Lesson;
}

export const FAILURE_TOPICS: Topic[] = Object.entries(FAILURES)
  .filter(([code]) => code !== NOT_CAUSABLE)
  .map(([code, { status, rule, cause }]) => ({
    code,
    status,
    rule,
    title: cause,
    lesson: LESSONS[code as FailureCode],
  }));

export const TOPICS: Topic[] = [
  ...Object.entries(SUCCESSES).map(([status, lesson]) => ({
    status: Number(status),
    title: lesson.title,
    lesson,
  })),
  ...FAILURE_TOPICS,
];

export const sourceOf = ({ file }: Lesson): string => `src/service/${file}`;

export function topicOf(status: number, code: string | undefined): Topic | undefined {
  return TOPICS.find((topic) => topic.status === status && topic.code === code);
}
