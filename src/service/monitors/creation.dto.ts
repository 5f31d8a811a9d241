import { IsOptional } from 'class-validator';
import { constraint } from '../platform/input/constraints';
import { decodeUtf8 } from '../platform/input/exact-json';
import { FromHeader } from '../platform/input/input.pipe';

/** A caller's key without its quotes, if the header holds one. */
export function parseCallerKey(header: unknown): string | undefined {
  if (typeof header !== 'string') return undefined;
  // Node gives a header's bytes as Latin-1.
  const text = decodeUtf8(Buffer.from(header, 'latin1')) ?? '';
  const key = /^"(.*)"$/.exec(text)?.[1]?.replace(/\\(["\\])/g, '$1') ?? text;
  return /^\P{Cc}{1,255}$/u.test(key) ? key : undefined;
}

const IsCallerKey = (): PropertyDecorator =>
  constraint(
    'isCallerKey',
    '1 to 255 characters, bare or quoted',
    (value) => parseCallerKey(value) !== undefined,
  );

/** What every creation may carry beside its fields (DURABLE-4). */
export class CreationDto {
  @FromHeader('Idempotency-Key')
  @IsOptional()
  @IsCallerKey()
  callerKey?: string;
}
