# yaml-language-server: $schema=../scenario.schema.json
# The record that a search publishes, and a broker that is slow, failing or away.
# After each disturbance, the suite also waits for searches to work again (EVENT-6).

- id: events/record-is-the-first-product
  title: The record is the first product's id, name and inventory, as plain JSON with no headers
  covers: [EVENT-1, EVENT-2, EVENT-3, LAUNCH-1]
  given:
    products: [{}, {}, {}]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200 } }
  then:
    kafka: { records: 1 }

- id: events/record-is-utf-8
  title: A name in any script reaches the caller and the record unchanged
  covers: [EVENT-2, SEARCH-2]
  given:
    products: [{ name: " Crème 星の地図帳 🌶️ \"<&>\\ ${token} " }, {}]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200 } }

- id: events/record-leaves-extra-fields-out
  title: Extra fields of the first product, a null categories among them, stay out of the record
  covers: [EVENT-2]
  given:
    products: [{ categories: null, supplier: $token }]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200 } }

- id: events/no-headers-from-the-caller
  title: A caller's tracing headers do not become headers of the record
  covers: [EVENT-3]
  steps:
    - send:
        to: GET /findAvailableProducts
        headers:
          traceparent: 00-7d3e91b05a6c4f28b1e0c9a2d4f68537-2c5a8e1f9b3d7046-01
          X-Request-Id: $token
          X-Correlation-Id: $token
      expect: { status: 200 }

- id: events/only-searches-publish
  title: Creations, reads of orders and monitors publish nothing
  covers: [EVENT-1]
  steps:
    - { send: { to: POST /products }, expect: { status: 201 } }
    - { send: { to: POST /orders }, expect: { status: 201 } }
    - { send: { to: GET /orders }, expect: { status: 200 } }
    - { send: { to: 'GET /monitor/{id}' }, expect: { status: 404 } }
    - { send: { to: GET /health }, expect: { status: 200 } }
  then:
    kafka: { records: 0 }

- id: events/answer-waits-for-a-slow-ack
  title: The 200 waits for a slow acknowledgement, whose time starts only after the Order API's answer
  covers: [EVENT-4, EVENT-5, LAUNCH-1]
  given:
    orderApi: [{ fault: delay, delayMs: $answerInTimeMs }]
    kafka: [{ fault: ack-late, delayMs: $ackInTimeMs, times: 1 }]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200 } }

- id: events/record-rejected
  title: A record that the broker rejects leads to 503
  covers: [EVENT-5, ERROR-3]
  given:
    kafka: [{ fault: reject }]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 503 } }

- id: events/record-rejected-once
  title: After a rejection that may be retried, a 200 needs an acknowledged second try
  covers: [EVENT-5, EVENT-4]
  given:
    # NOT_ENOUGH_REPLICAS
    kafka: [{ fault: reject, errorCode: 19, times: 1 }]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: [200, 503] } }

- id: events/connection-dropped
  title: A broker that hangs up instead of acknowledging leads to 503
  covers: [EVENT-5]
  given:
    kafka: [{ fault: drop }]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 503 } }

- id: events/broker-frozen
  title: The time allowed for a publication includes connecting
  covers: [EVENT-5, EVENT-6, LAUNCH-1]
  steps:
    - kafka: frozen
    - { send: { to: GET /findAvailableProducts }, expect: { status: 503 } }

- id: events/broker-away
  title: While Kafka is away only searches with products fail, and they work again once it is back
  covers: [EVENT-6, EVENT-5, ERROR-3, LAUNCH-2]
  steps:
    - kafka: away
    - { send: { to: GET /findAvailableProducts }, expect: { status: 503 } }
    - { send: { to: GET /health }, expect: { status: 200 } }
    - { send: { to: POST /products }, expect: { status: 201 } }
    - { send: { to: POST /orders }, expect: { status: 201 } }
    - { send: { to: GET /orders }, expect: { status: 200 } }
    - { send: { to: 'GET /monitor/{id}' }, expect: { status: 404 } }
    - given: { products: [] }
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200, body: [] } }
    - given: { products: [{ type: $otherType }] }
    - { send: { to: GET /findAvailableProducts }, expect: { status: 502 } }
    - given: { orderApi: [{ fault: hang, times: 1 }] }
    - { send: { to: POST /orders }, expect: { status: 202 }, keep: { monitor: link } }
    - poll: monitor
    - kafka: back
    - given: {}
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200 } }

- id: events/record-escapes-control-characters
  title: A name with line breaks and other control characters is still JSON in the record
  covers: [EVENT-2, SEARCH-2]
  given:
    products: [{ name: "${token}\r\n\tsecond line\x1f" }]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200 } }
