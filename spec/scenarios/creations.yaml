# yaml-language-server: $schema=../scenario.schema.json
# ERROR-4's column for creations, and their keys.

- id: creation/${creation.name}/answers-${row.status}
  title: The Order API's ${row.status} to a creation leads to ${row.gives}, with no second call
  covers: [ERROR-4, ERROR-1]
  each:
    creation: &creations
      - { name: create-product, to: POST /products }
      - { name: create-order, to: POST /orders }
    row:
      - { status: 201, gives: 201 }
      - { status: 429, gives: 503 }
      - { status: 500, gives: 503 }
      - { status: 501, gives: 503 }
      - { status: 503, gives: 503 }
      - { status: 599, gives: 503 }
      - { status: 401, gives: 503 }
      - { status: 403, gives: 503 }
      - { status: 400, gives: 400 }
      - { status: 404, gives: 400 }
      - { status: 422, gives: 400 }
      - { status: 200, gives: [201, 502] }
      - { status: 202, gives: 502 }
      - { status: 204, gives: 502 }
      - { status: 402, gives: 502 }
      - { status: 405, gives: 502 }
      - { status: 408, gives: [502, 503] }
      - { status: 410, gives: 502 }
      - { status: 415, gives: 502 }
  given:
    orderApi: [{ fault: answer, status: $row.status }]
  steps:
    - send: { to: $creation.to }
      expect: { status: $row.gives }
  then:
    orderApi: { calls: 1 }

- id: creation/${creation.name}/answers-${status}
  title: A gateway's ${status} to a creation leads to 503, or to a 202 whose monitor sees it through
  covers: [ERROR-4, ERROR-1]
  each:
    creation: *creations
    status: [502, 504]
  given:
    orderApi: [{ fault: store-then-answer, status: $status, times: 1 }]
  steps:
    - send: { to: $creation.to }
      expect: { status: [202, 503] }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { distinctIdempotencyKeys: 1 }

- id: creation/${creation.name}/answers-404-without-json
  title: A 404 that is not JSON is taken for a refusal, or for an outage
  covers: [ERROR-4]
  each: { creation: *creations }
  given:
    orderApi: [{ fault: answer, status: 404, html: true }]
  steps:
    - send: { to: $creation.to }
      expect: { status: [400, 503] }

- id: creation/${creation.name}/redirects-${status}
  title: A ${status} to a creation is not followed, and leads to 502
  covers: [ERROR-4]
  each:
    creation: *creations
    status: [301, 302, 303, 307, 308]
  given:
    orderApi: [{ fault: answer, status: $status, headers: { Location: '${orderApiUrl}/v${product}' } }]
  steps:
    - { send: { to: $creation.to }, expect: { status: 502 } }
    - given: { orderApi: [{ fault: answer, status: $status, headers: { Location: '/v${order}' } }] }
    - { send: { to: $creation.to }, expect: { status: 502 } }

- id: creation/${creation.name}/refused-with-${page.name}
  title: A refusal leads to 400 with a message, whatever its body (${page.name})
  covers: [ERROR-4, ERROR-1]
  each:
    creation: *creations
    page:
      - { name: html, text: '<h1>Unprocessable</h1>' }
      - { name: no-body, text: '' }
      - { name: empty-message, text: '{"message":""}' }
      - { name: odd-message, text: '{"message":["a","b"],"status":"no","details":{}}' }
  given:
    orderApi: [{ fault: answer, status: 422, rawBody: $page.text }]
  steps:
    - send: { to: $creation.to }
      expect: { status: 400 }

- id: creation/${creation.name}/connection-dropped
  title: A creation whose connection is dropped every time gets 202 or 503, under one key
  covers: [ERROR-4, CREATE-2]
  each: { creation: *creations }
  given:
    orderApi: [{ fault: drop }]
  steps:
    - send: { to: $creation.to }
      expect: { status: [202, 503] }
  then:
    orderApi: { distinctIdempotencyKeys: 1 }

- id: creation/${creation.name}/stored-then-dropped
  title: A creation that was stored before its connection dropped is not stored twice
  covers: [CREATE-2, ERROR-4]
  each: { creation: *creations }
  given:
    orderApi: [{ fault: store-then-drop, times: 1 }]
  steps:
    - send: { to: $creation.to }
      expect: { status: [201, 202, 503] }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { distinctIdempotencyKeys: 1 }

- id: creation/${creation.name}/answer-cut-off
  title: Half an answer to a creation is never taken for a success
  covers: [ERROR-4]
  each: { creation: *creations }
  given:
    orderApi: [{ fault: drop-mid-body }]
  steps:
    - send: { to: $creation.to }
      expect: { status: [202, 502, 503] }

- id: creation/${creation.name}/slow-but-in-time
  title: A creation is given all of ORDER_API_TIMEOUT_MS
  covers: [ERROR-4, LAUNCH-1]
  each: { creation: *creations }
  given:
    orderApi: [{ fault: delay, delayMs: $answerInTimeMs }]
  steps:
    - send: { to: $creation.to }
      expect: { status: 201 }

- id: creation/${creation.name}/same-fields-twice
  title: Two requests with the same fields are two creations, each with its own key
  covers: [CREATE-2]
  each: { creation: *creations }
  steps:
    - { send: { to: $creation.to }, expect: { status: 201 } }
    - { send: { to: $creation.to }, expect: { status: 201 } }
  then:
    orderApi: { calls: 2, distinctIdempotencyKeys: 2 }

- id: creation/${creation.name}/new-key-after-a-failure
  title: A request that repeats a failed one gets a new key
  covers: [CREATE-2]
  each: { creation: *creations }
  given:
    orderApi: [{ fault: answer, status: 500, times: 1 }]
  steps:
    - { send: { to: $creation.to }, expect: { status: 503 } }
    - { send: { to: $creation.to }, expect: { status: 201 } }
  then:
    orderApi: { calls: 2, distinctIdempotencyKeys: 2 }

- id: creation/${creation.name}/callers-authenticate-header
  title: A caller's own Authenticate header does not replace the API key
  covers: [CREATE-1]
  each: { creation: *creations }
  steps:
    - send: { to: $creation.to, headers: { Authenticate: $token } }
      expect: { status: 201 }

- id: creation/${creation.name}/callers-idempotency-key
  title: A caller's own Idempotency-Key that is no UUID does not reach the Order API
  covers: [CREATE-1]
  each: { creation: *creations }
  steps:
    - send: { to: $creation.to, headers: { Idempotency-Key: $token } }
      expect: { status: 201 }

- id: creation/${creation.name}/other-routes-fields
  title: The fields of the other kind of creation are unknown fields
  covers: [INPUT-7]
  each:
    creation:
      - { name: create-product, to: POST /products, with: { productid: $product, count: many } }
      - { name: create-order, to: POST /orders, with: { name: $name, type: $token, inventory: 0 } }
  steps:
    - send: { to: $creation.to, with: $creation.with }
      expect: { status: 201 }

- id: creation/${creation.name}/dropped-twice
  title: A 202 after dropped connections has a monitor that sees the creation through
  covers: [ERROR-4, MONITOR-3, MONITOR-4, CREATE-2]
  each: { creation: *creations }
  given:
    orderApi: [{ fault: store-then-drop, times: 2 }]
  steps:
    - send: { to: $creation.to }
      expect: { status: [201, 202, 503] }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { distinctIdempotencyKeys: 1 }
