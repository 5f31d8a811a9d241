import { ValidateBy, type ValidationArguments } from 'class-validator';

// Each constraint's message is what was expected. The stock ones do not fit: `IsInt` takes integers that
// were rounded, and `IsDateString` takes 30 February.

const MAX = Number.MAX_SAFE_INTEGER;
const DAY = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[1-3]\d)$/;

export function constraint(
  name: string,
  expected: string,
  validate: (value: unknown, context?: ValidationArguments) => boolean,
): PropertyDecorator {
  return ValidateBy({ name, validator: { validate } }, { message: expected });
}

/** INPUT-3: a JSON integer, never converted from another type. */
export function IsInteger(min: number = -MAX, max: number = MAX): PropertyDecorator {
  return constraint(
    'isInteger',
    `an integer from ${min} to ${max}`,
    (value) => typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max,
  );
}

/** INPUT-6: an integer written in a path, a query or a header. The pipe hands it over as a number. */
export function IsDecimalInteger(min: number = -MAX): PropertyDecorator {
  return constraint(
    'isDecimalInteger',
    `a decimal integer from ${min} to ${MAX}`,
    (value) => typeof value === 'string' && /^[-+]?\d+$/.test(value) && +value >= min && +value <= MAX,
  );
}

export function isCalendarDay(value: unknown): value is string {
  if (typeof value !== 'string' || !DAY.test(value)) return false;
  const day = Number(value.slice(8));
  // Every month has 28 days. A day past its month's end rolls over into the next month.
  return day <= 28 || new Date(value).getUTCDate() === day;
}

/** INPUT-5 */
export function IsCalendarDay(): PropertyDecorator {
  return constraint('isCalendarDay', 'a real calendar day written YYYY-MM-DD', isCalendarDay);
}

/** INPUT-5. It is silent unless both are days, so that one mistake is named once. */
export function IsNotAfter(otherField: string): PropertyDecorator {
  return constraint('isNotAfter', `a day that is not after ${otherField}`, (value, context) => {
    const other = (context?.object as Record<string, unknown>)[otherField];
    return !isCalendarDay(value) || !isCalendarDay(other) || value <= other;
  });
}
