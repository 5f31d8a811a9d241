/** The ways in which real Order APIs, and the gateways before them, depart from the contract. They combine. */
export const MANNERS = {
  ignoresKeys: 'every creation stores, whatever its Idempotency-Key',
  unlockedKeys: 'a call that overlaps a delayed one under the same key stores too, and gets no 409',
  replaysAtOnce: 'a call that overlaps a delayed one under the same key gets its id at once, and no 409',
  takesStockBeforeKey: 'every call for an order takes stock, a replay too',
  sellsOut: 'orders take stock, down to 0 and below',
  answers200ForCreation: 'a creation succeeds with 200',
  answers400ForCrash: 'a scripted 500 is sent as 400',
  sendsContinue: 'an unasked 100 Continue comes before every answer',
} as const;

export interface Manners extends Partial<Record<keyof typeof MANNERS, boolean>> {
  /** Puts a gateway in front: 504 after this long while the work goes on, and 502 for a dropped call. */
  gatewayTimeoutMs?: number;
}
