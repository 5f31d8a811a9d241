import { randomUUID } from 'node:crypto';
import type { Draft } from '../../../stage/request';
import { ORDER, type Wanted } from './ask';

export const ACCEPTED: Wanted = [[201, 202], 'key-not-honoured', 'the key and the fields are valid'];
export const REUSED: Wanted = [422, 'key-reuse-not-422', 'the key was used with other fields'];

/** Not drawn from the seed: behind `--url`, the service may remember the keys of an earlier run. */
export function freshKey(): string {
  return `basket-${randomUUID()}`;
}

export function keyed(key = freshKey(), draft = ORDER): Draft {
  return { ...draft, headers: { ...draft.headers, 'Idempotency-Key': key } };
}
