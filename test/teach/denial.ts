/** What TRUTH-3 forbids while an outcome is unknown. */
export const DENIAL =
  /nothing (was |has been )?(created|stored|done|happened)|not (been )?created|new (Idempotency-)?key/i;
