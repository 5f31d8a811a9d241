# yaml-language-server: $schema=../scenario.schema.json
# Monitors, and ERROR-4's column for their retries.
#
# A right service may pause for 3 seconds, and back off after 10, so no story here needs more than two retries.
# A hanging call is dropped once its 202 is there, so a service that waits for it (MONITOR-7) retries too.
# Each 202 costs a whole timeout, so the statuses of one row are shared out between the two routes.

- id: orders/late-answer-creates-once
  title: An order stored downstream but answered too late is created once
  covers: [MONITOR-1, MONITOR-4, CREATE-2, ERROR-4]
  given:
    orderApi:
      - { on: POST /orders, times: 1, fault: store-then-hang }
  steps:
    - send: { to: POST /orders, body: { productid: $product, count: 2 } }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { ordersStored: 1, distinctIdempotencyKeys: 1 }

- id: products/late-answer-creates-once
  title: A product stored downstream but answered too late is created once, under its unchanged name
  covers: [MONITOR-1, MONITOR-4, CREATE-2, ERROR-4, INPUT-4]
  given:
    orderApi:
      - { on: POST /products, times: 1, fault: store-then-hang }
  steps:
    - send: { to: POST /products, with: { name: ' 星の地図帳 "🌶️" ${token} ' } }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { productsStored: 1, distinctIdempotencyKeys: 1 }

- id: monitor/${creation.name}/shows-its-request
  title: A 202 waits for no retry, and its monitor shows the validated body, no secret and no response
  covers: [MONITOR-1, MONITOR-2, MONITOR-6, INPUT-7, ERROR-4]
  each:
    creation: &creations
      - { name: create-product, to: POST /products }
      - { name: create-order, to: POST /orders }
  given:
    orderApi: [{ fault: hang, times: 2 }]
  steps:
    - send:
        to: $creation.to
        with: { unlisted: $name, id: $unknownId }
        headers: { Authorization: 'Bearer ${token}', Cookie: 'theme=dark; session=s${order}' }
      expect: { status: 202 }
      keep: { monitor: link }
    - send: { to: 'GET /monitor/{id}', with: { id: $monitor } }
      expect: { status: 200, body: { request: { method: POST } }, without: [response] }
    - poll: monitor
      until: { body: { response: { statusCode: 201, body: {} } } }
  then:
    orderApi: { calls: 3, distinctIdempotencyKeys: 1 }

- id: monitor/${row.creation.name}/tries-again-after-${row.name}
  title: A monitor tries again after ${row.name}, with the same key and body
  covers: [ERROR-4, MONITOR-3, CREATE-2]
  each:
    row:
      - creation: &product { name: create-product, to: POST /products }
        name: '429'
        fault: { fault: answer, status: 429, times: 1 }
      - creation: &order { name: create-order, to: POST /orders }
        name: '429'
        fault: { fault: answer, status: 429, times: 1, headers: { Retry-After: '30' } }
      - { creation: *product, name: '500', fault: { fault: answer, status: 500, times: 1 } }
      - { creation: *order, name: '502', fault: { fault: store-then-answer, status: 502, times: 1 } }
      - { creation: *product, name: '504', fault: { fault: answer, status: 504, times: 1, rawBody: '' } }
      - { creation: *product, name: '401', fault: { fault: answer, status: 401, times: 1 } }
      - { creation: *order, name: '403', fault: { fault: answer, status: 403, times: 1 } }
      - { creation: *product, name: a-drop, fault: { fault: drop, times: 1 } }
      - { creation: *order, name: a-drop, fault: { fault: store-then-drop, times: 1 } }
  given:
    orderApi: [{ fault: hang, times: 1 }, $row.fault]
  steps:
    - send: { to: $row.creation.to }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { calls: 3, distinctIdempotencyKeys: 1 }

- id: monitor/${row.creation.name}/ends-after-${row.status}
  title: A ${row.status} to a retry ends the monitor with ${row.gives}, for good
  covers: [ERROR-4, MONITOR-4, ERROR-1]
  each:
    row:
      - { creation: *product, status: 400, gives: 400 }
      - { creation: *order, status: 404, gives: 400 }
      - { creation: *order, status: 422, gives: 400 }
      - { creation: *order, status: 307, gives: 502 }
      - { creation: *order, status: 410, gives: 502 }
  given:
    orderApi:
      - { fault: hang, times: 1 }
      - { fault: answer, status: $row.status, times: 1, headers: { Location: '${orderApiUrl}/v${product}' } }
  steps:
    - send: { to: $row.creation.to }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: $row.gives } } }

# "Left free" allows two readings of each. The suite holds the monitor's ending to one of them.
- id: monitor/create-product/ends-after-${row.status}
  title: A ${row.status} to a retry ends the monitor with 502, or ${row.or}
  covers: [ERROR-4, MONITOR-4, ERROR-1]
  each:
    row: [{ status: 200, or: with its id }, { status: 408, or: is tried again }]
  given:
    orderApi: [{ fault: hang, times: 1 }, { fault: answer, status: $row.status, times: 1 }]
  steps:
    - send: { to: POST /products }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor

- id: monitor/${row.creation.name}/ends-after-${row.name}
  title: A 201 with a broken body ends the monitor with 502 (${row.name})
  covers: [ERROR-4, MONITOR-4]
  each:
    row:
      - { creation: *product, name: text-for-an-id, text: '{"id":"${order}"}' }
      - { creation: *order, name: a-body-that-is-not-json, text: created }
  given:
    invalid: true
    orderApi:
      - { fault: hang, times: 1 }
      - { fault: answer, status: 201, rawBody: $row.text, times: 1 }
  steps:
    - send: { to: $row.creation.to }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 502 } } }

- id: monitor/create-order/ends-with-the-id-alone
  title: Extra fields in the answer to a retry are dropped
  covers: [MONITOR-4, ERROR-4]
  given:
    orderApi:
      - { fault: hang, times: 1 }
      - { fault: answer, status: 201, body: { id: $order, warehouse: $token } }
  steps:
    - send: { to: POST /orders }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201, body: { id: $order } } } }

- id: monitor/create-product/retry-slow-but-in-time
  title: A retry is given all of ORDER_API_TIMEOUT_MS
  covers: [ERROR-4, MONITOR-4]
  given:
    orderApi:
      - { fault: hang, times: 1 }
      - { fault: delay, delayMs: $answerInTimeMs }
  steps:
    - send: { to: POST /products }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }

- id: monitor/create-order/retry-answered-too-late
  title: A retry that is answered late ends the monitor, or is tried again
  covers: [ERROR-4, MONITOR-3, MONITOR-7]
  given:
    orderApi:
      - { fault: store-then-hang, times: 1 }
      - { fault: delay, delayMs: $answerTooLateMs, times: 1 }
  steps:
    - send: { to: POST /orders }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }

- id: monitor/create-order/first-call-${row.name}-late
  title: A first call that is ${row.name} after the 202 ends the monitor, or is tried again
  covers: [MONITOR-7, MONITOR-3, MONITOR-4]
  each:
    row:
      - { name: answered, fault: { fault: delay, delayMs: $answerTooLateMs, times: 1 } }
      - { name: refused, fault: { fault: answer, status: 422, delayMs: $answerTooLateMs, times: 1 } }
      - { name: failed, fault: { fault: answer, status: 503, delayMs: $answerTooLateMs, times: 1 } }
  given:
    orderApi: [$row.fault]
  steps:
    - send: { to: POST /orders }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
  then:
    orderApi: { distinctIdempotencyKeys: 1 }

- id: monitor/${creation.name}/keeps-trying-for-10-seconds
  title: For 10 seconds, retries come at most 3 seconds apart, though nobody polls
  covers: [MONITOR-3, MONITOR-2, ERROR-4]
  each: { creation: *creations }
  given:
    orderApi:
      - { fault: hang, times: 1 }
      - { fault: answer, status: 503 }
  steps:
    - send: { to: $creation.to }
      expect: { status: 202 }
      keep: { monitor: link }
    - watch: monitor
      untilAgeMs: $steadyMs
    - send: { to: 'GET /monitor/{id}', with: { id: $monitor } }
      expect: { status: 200 }

- id: monitor/create-order/same-fields-twice
  title: Two deferred requests with the same fields have two monitors and two keys
  covers: [MONITOR-1, CREATE-2]
  given:
    orderApi: [{ fault: hang }]
  steps:
    - { send: { to: POST /orders }, expect: { status: 202 } }
    - { send: { to: POST /orders }, expect: { status: 202 } }
  then:
    orderApi: { distinctIdempotencyKeys: 2 }

- id: monitor/create-order/outlasts-an-outage
  title: A monitor whose retries are refused tries again, and ends once the Order API is back
  covers: [ERROR-4, MONITOR-3]
  given:
    orderApi: [{ fault: hang }]
  steps:
    - send: { to: POST /orders }
      expect: { status: 202 }
      keep: { monitor: link }
    - orderApi: away
    - pauseMs: 3000
    - send: { to: 'GET /monitor/{id}', with: { id: $monitor } }
      expect: { status: 200 }
    - given: {}
    - orderApi: back
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { ordersStored: 1, distinctIdempotencyKeys: 1 }

- id: monitor/unknown
  title: An id that no 202 has named is 404, however often it is asked for
  covers: [MONITOR-5, ERROR-1]
  steps:
    - { send: { to: 'GET /monitor/{id}' }, expect: { status: 404 } }
    - { send: { to: 'GET /monitor/{id}' }, expect: { status: 404 } }
