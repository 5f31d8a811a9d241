# yaml-language-server: $schema=../scenario.schema.json
# Each fault strikes once, in turn. After the last, the Order API works.

- id: examples/timeout-then-503-then-created
  title: A monitor tries again after a 503, with the same key, and the order is stored once
  covers: [MONITOR-3, MONITOR-4, CREATE-2, ERROR-4]
  given:
    orderApi:
      - { on: POST /orders, fault: store-then-hang, times: 1 }
      - { on: POST /orders, fault: answer, status: 503, times: 1 }
  steps:
    - send: { to: POST /orders, body: { productid: 51, count: 2 } }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { calls: 3, ordersStored: 1, distinctIdempotencyKeys: 1 }

- id: examples/timeout-then-refused
  title: A refusal of a retry ends the monitor with 400
  covers: [MONITOR-4, ERROR-4]
  given:
    orderApi:
      - { on: POST /orders, fault: hang, times: 1 }
      - { on: POST /orders, fault: answer, status: 400, body: { message: Product 52 is sold out. } }
  steps:
    - send: { to: POST /orders, body: { productid: 52, count: 9 } }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 400 } } }
  then:
    orderApi: { calls: 2, ordersStored: 0 }
