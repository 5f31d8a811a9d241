# yaml-language-server: $schema=../scenario.schema.json
# With "launch: defaults", the service is started again with only the required settings, and with a list of
# two brokers of which the first is down.

- id: launch/health
  title: GET /health answers 200
  covers: [LAUNCH-2]
  steps:
    - { send: { to: GET /health }, expect: { status: 200 } }

- id: launch/default-topic-and-broker-list
  title: Records go to product-queries by default, through a comma-separated list of brokers
  covers: [LAUNCH-1]
  launch: defaults
  given:
    products: [{ createdOn: $from }, { createdOn: $to }]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200 } }
  then:
    kafka: { records: 1 }

- id: launch/default-order-api-timeout
  title: By default, the Order API is given 1000 ms
  covers: [LAUNCH-1, ERROR-4]
  launch: defaults
  given:
    orderApi: [{ fault: hang }]
  steps:
    - { send: { to: GET /orders }, expect: { status: 429 } }

- id: launch/default-publish-timeout
  title: By default, the broker is given 2000 ms
  covers: [LAUNCH-1, EVENT-5]
  launch: defaults
  given:
    kafka: [{ fault: ack-late, delayMs: $ackInTimeMs, times: 1 }]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200 } }
    - given:
        kafka: [{ fault: silent }]
    - { send: { to: GET /findAvailableProducts }, expect: { status: 503 } }

- id: launch/health-without-the-order-api
  title: While the Order API is away the service still takes requests, so GET /health answers 200
  covers: [LAUNCH-2, INPUT-1, MONITOR-5]
  steps:
    - orderApi: away
    - { send: { to: GET /orders }, expect: { status: 503 } }
    - { send: { to: GET /health }, expect: { status: 200 } }
    - { send: { to: POST /orders, with: { count: $absent } }, invalid: true, expect: { status: 400 } }
    - { send: { to: 'GET /monitor/{id}' }, expect: { status: 404 } }
