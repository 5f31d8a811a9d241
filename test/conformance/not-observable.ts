/** Rules that cannot be seen from outside, each with the test file that covers it instead. */
export const NOT_OBSERVABLE: Record<string, string> = {};
