// The causes that the suite can name. A cause is a defect, whichever check or route shows it.

export interface Defect {
  rule: string;
  summary: string;
  /** Defects of which this one is only a symptom, when the same run shows them. */
  symptomOf?: readonly string[];
  /** The same, but only when both led to the same wrong status. */
  sameStatusAs?: readonly string[];
}

const NO_SEARCH = ['search-fails', 'search-call-wrong', 'order-api-not-called', 'kafka-no-recovery'];
const NO_ACK = ['answer-before-ack', 'record-missing'];
const NO_SUCCESS = ['search-fails', 'creation-fails', 'orders-fail', 'order-api-not-called'];

export const DEFECTS = {
  'candidate-lost': { rule: 'LAUNCH-2', summary: 'The service died or stopped answering' },
  'health-not-200': { rule: 'LAUNCH-2', summary: 'GET /health does not answer 200' },
  'defaults-unusable': {
    rule: 'LAUNCH-1',
    summary: 'It does not work with only the required settings and a list of brokers',
    symptomOf: [...NO_SEARCH, 'topic-ignored'],
  },
  'topic-ignored': {
    rule: 'LAUNCH-1',
    summary: 'Records go to another topic than KAFKA_TOPIC or its default',
  },
  'order-api-timeout-ignored': {
    rule: 'ERROR-4',
    summary: 'The Order API is given more or less time than ORDER_API_TIMEOUT_MS',
  },
  'publish-timeout-ignored': {
    rule: 'EVENT-5',
    summary: 'The broker is given more or less time than KAFKA_PUBLISH_TIMEOUT_MS',
  },

  'invalid-input-not-400': {
    rule: 'INPUT-1',
    summary: 'An invalid request is refused with another status than 400',
  },
  'bad-body-accepted': {
    rule: 'INPUT-2',
    summary: 'A body that is not one JSON object sent as JSON is accepted',
  },
  'bad-field-accepted': {
    rule: 'INPUT-3',
    summary: 'A missing field, or one of the wrong type, is accepted',
  },
  'bad-value-accepted': { rule: 'INPUT-4', summary: 'A value outside those allowed is accepted' },
  'bad-date-accepted': { rule: 'INPUT-5', summary: 'An invalid date or range of dates is accepted' },
  'bad-integer-accepted': { rule: 'INPUT-6', summary: 'An invalid integer parameter is accepted' },
  'valid-input-refused': { rule: 'INPUT-4', summary: 'A valid request is refused as invalid' },
  'unknown-input-refused': {
    rule: 'INPUT-7',
    summary: 'An unknown field or parameter is refused, not ignored',
    symptomOf: ['valid-input-refused'],
  },
  'unknown-input-passed-on': { rule: 'INPUT-7', summary: 'An unknown field or parameter is passed on' },

  'error-body-wrong': { rule: 'ERROR-1', summary: 'An error does not have the four-field JSON body' },
  'throttle-answer-wrong': {
    rule: 'ERROR-2',
    summary: 'A 429 has a body, or no Retry-After of 1 to 60 seconds',
  },
  'api-key-revealed': { rule: 'ERROR-3', summary: 'A response reveals the API key' },
  'stack-trace-revealed': { rule: 'ERROR-3', summary: 'A response reveals a stack trace' },
  'address-revealed': { rule: 'ERROR-3', summary: "A response reveals a dependency's address" },
  'answer-breaks-spec': { rule: 'ERROR-4', summary: 'An answer does not match openapi.yaml' },

  'order-api-not-called': {
    rule: 'ERROR-4',
    summary: 'A valid request is answered without calling the Order API',
    // A call under an earlier request's key is taken for one of that request's retries.
    symptomOf: ['idempotency-key-reused'],
  },
  'search-fails': {
    rule: 'SEARCH-2',
    summary: 'A search that should succeed does not answer 200',
    symptomOf: ['kafka-no-recovery'],
  },
  'creation-fails': { rule: 'ERROR-4', summary: 'A creation that succeeded does not answer 201' },
  'orders-fail': { rule: 'ORDERS-1', summary: 'A read of orders that succeeded does not answer 200' },
  'broken-answer-not-502': {
    rule: 'ERROR-4',
    summary: 'A broken answer from the Order API does not lead to 502',
  },
  'items-past-page-unchecked': {
    rule: 'ERROR-4',
    summary: 'Products past pageSize are not checked',
    symptomOf: ['broken-answer-not-502', 'filter-breach-not-502'],
  },
  'read-timeout-not-429': { rule: 'ERROR-4', summary: 'A read that times out does not answer 429' },
  'creation-timeout-not-202': { rule: 'ERROR-4', summary: 'A creation that times out does not answer 202' },
  'throttling-mapped-wrongly': { rule: 'ERROR-4', summary: "The Order API's 429 leads to the wrong status" },
  'failure-not-503': { rule: 'ERROR-4', summary: "The Order API's 5xx, 401 or 403 does not lead to 503" },
  'refused-connection-not-503': {
    rule: 'ERROR-4',
    summary: 'A refused connection does not lead to 503',
    sameStatusAs: ['failure-not-503'],
  },
  'dropped-connection-mapped-wrongly': {
    rule: 'ERROR-4',
    summary: 'A dropped connection leads to the wrong status',
    sameStatusAs: [
      'creation-timeout-not-202',
      'read-timeout-not-429',
      'refused-connection-not-503',
      'failure-not-503',
    ],
  },
  'refusal-mapped-wrongly': {
    rule: 'ERROR-4',
    summary: "The Order API's 400, 404 or 422 leads to the wrong status",
  },
  'odd-status-not-502': {
    rule: 'ERROR-4',
    summary: 'An unexpected status from the Order API does not lead to 502',
  },
  'redirect-followed': { rule: 'ERROR-4', summary: 'A redirect from the Order API is followed' },
  'call-sent-again': {
    rule: 'ERROR-4',
    summary: 'A call is sent again though its connection was neither dropped nor refused',
  },
  'unasked-call': {
    rule: 'INPUT-1',
    summary: 'The Order API gets a call that no request accounts for',
    symptomOf: ['order-api-not-called', 'search-call-wrong', 'creation-call-wrong', 'retry-differs'],
  },

  'search-call-wrong': {
    rule: 'SEARCH-1',
    summary: "The search's filters do not reach the Order API as given",
  },
  'search-result-wrong': {
    rule: 'SEARCH-2',
    summary: 'A search does not return the products received, in order, with five fields, cut to pageSize',
  },
  'filter-breach-not-502': {
    rule: 'SEARCH-3',
    summary: "A product outside the search's filters does not lead to 502",
  },

  'record-missing': {
    rule: 'EVENT-1',
    summary: 'A search with products publishes nothing',
    symptomOf: ['answer-before-ack'],
  },
  'too-many-records': { rule: 'EVENT-1', summary: 'A search publishes more than one record' },
  'unwanted-record': { rule: 'EVENT-1', summary: 'A record is published where none is due' },
  'wrong-product-published': {
    rule: 'EVENT-1',
    summary: 'The record is not of the first product',
    symptomOf: ['too-many-records'],
  },
  'record-value-wrong': {
    rule: 'EVENT-2',
    summary: "The record's value is not the product's id, name and inventory as JSON",
  },
  'record-has-headers': { rule: 'EVENT-3', summary: 'The record has headers' },
  'answer-before-ack': {
    rule: 'EVENT-4',
    summary: 'A search answers 200 without waiting for the acknowledgement',
  },
  'publish-failure-not-503': {
    rule: 'EVENT-5',
    summary: 'A publication that fails does not lead to 503',
    symptomOf: NO_ACK,
  },
  'needs-kafka': {
    rule: 'EVENT-6',
    summary: 'Something that publishes nothing fails while Kafka is away',
    symptomOf: [...NO_SUCCESS, 'health-not-200'],
  },
  'kafka-no-recovery': {
    rule: 'EVENT-6',
    summary: "Searches do not work within 15 seconds of Kafka's return",
  },

  'api-key-not-sent': {
    rule: 'CREATE-1',
    summary: 'A creation does not carry ORDER_API_KEY in Authenticate',
  },
  'idempotency-key-invalid': {
    rule: 'CREATE-1',
    summary: 'A creation does not carry a UUID in Idempotency-Key',
  },
  'creation-call-wrong': {
    rule: 'CREATE-1',
    summary: "A creation's fields do not reach the Order API unchanged, as JSON",
  },
  'created-id-wrong': { rule: 'ERROR-4', summary: "A creation's result is not the Order API's id alone" },
  'idempotency-key-reused': { rule: 'CREATE-2', summary: 'Two requests share an Idempotency-Key' },
  'retry-differs': { rule: 'CREATE-2', summary: 'A later attempt has another key or body than the first' },

  'accepted-after-retry': { rule: 'MONITOR-1', summary: 'The 202 waits for a retry' },
  'accepted-with-body': { rule: 'MONITOR-1', summary: 'A 202 has a body' },
  'monitor-link-wrong': { rule: 'MONITOR-1', summary: 'A 202 has no valid Link to a monitor' },
  'monitor-id-reused': { rule: 'MONITOR-1', summary: 'Two requests share a monitor' },
  'monitor-unreadable': { rule: 'MONITOR-2', summary: 'The monitor that a 202 links to does not answer 200' },
  'monitor-view-wrong': {
    rule: 'MONITOR-2',
    summary: 'A monitor does not show its request and response in the agreed form',
    symptomOf: ['monitor-id-reused'],
  },
  'monitor-body-wrong': {
    rule: 'MONITOR-2',
    summary: 'A monitor does not show the validated body',
    symptomOf: ['unknown-input-passed-on', 'creation-call-wrong', 'monitor-id-reused'],
  },
  'retry-too-late': {
    rule: 'MONITOR-3',
    summary: 'A retry does not come, unprompted, within 3 seconds',
    symptomOf: ['monitors-held-up', 'monitor-gives-up'],
  },
  'monitor-gives-up': { rule: 'MONITOR-3', summary: 'A monitor ends where it should try again' },
  'monitors-held-up': { rule: 'MONITOR-3', summary: 'A retry that hangs holds up other monitors' },
  'monitor-never-ends': {
    rule: 'MONITOR-4',
    summary: 'A monitor does not end with the outcome of its retry',
  },
  'monitor-changes': {
    rule: 'MONITOR-4',
    summary: 'A monitor changes after it has ended',
    symptomOf: ['monitor-id-reused'],
  },
  'attempt-after-end': { rule: 'MONITOR-4', summary: 'Attempts go on after a monitor has ended' },
  'unknown-monitor-not-404': { rule: 'MONITOR-5', summary: 'An unknown monitor does not answer 404' },
  'monitor-shows-secret': {
    rule: 'MONITOR-6',
    summary: "A monitor shows the API key, or the caller's Authorization or Cookie",
  },

  'orders-call-wrong': {
    rule: 'ORDERS-1',
    summary: 'The call for orders breaks the contract or names another order',
  },
  'orders-result-wrong': {
    rule: 'ORDERS-1',
    summary: "The orders returned are not the Order API's, with fulfilled as completed",
  },
  'order-lookup-wrong': {
    rule: 'ORDERS-2',
    summary: 'With orderId, the answer is not an array of that one order, or an empty one',
    symptomOf: ['orders-result-wrong'],
  },
} as const satisfies Record<string, Defect>;

export type Cause = keyof typeof DEFECTS;
