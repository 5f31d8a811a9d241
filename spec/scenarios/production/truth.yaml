# yaml-language-server: $schema=../../scenario.schema.json
# TRUTH-2 and TRUTH-5 decide what Core leaves free. No status is stated, so the suite works each out from the rules.
# TRUTH-1 and TRUTH-3 are held against every creation's error, here and in all other checks.

- id: truth/${route.name}/gateway-${status}
  title: A gateway's ${status} for a creation that was stored gives 202, and one thing is created
  level: production
  covers: [TRUTH-2]
  each:
    route: &creations
      - { name: orders, to: POST /orders, orders: 1, products: 0 }
      - { name: products, to: POST /products, orders: 0, products: 1 }
    status: [502, 504]
  given:
    orderApi: [{ fault: store-then-answer, status: $status, html: true, times: 1 }]
  steps:
    - { send: { to: $route.to }, keep: { monitor: link } }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { ordersStored: $route.orders, productsStored: $route.products, distinctIdempotencyKeys: 1 }

- id: truth/${request.name}/${answer.name}
  title: ${answer.title} comes from something in between, and gives 503
  level: production
  covers: [TRUTH-2]
  each:
    request:
      - { name: orders, send: { to: POST /orders } }
      - { name: products, send: { to: POST /products } }
      - { name: search, send: { to: GET /findAvailableProducts } }
      - { name: one-order, send: { to: GET /orders, with: { orderId: $order } } }
    answer: &misrouted
      - { name: '408', title: A 408, fault: { fault: answer, status: 408, times: 1 } }
      - name: 404-without-json
        title: A 404 that is not JSON
        fault: { fault: answer, status: 404, html: true, times: 1 }
  given:
    orderApi: [$answer.fault]
  steps:
    - send: $request.send

- id: truth/retry/${answer.name}
  title: ${answer.title} to a retry means try again
  level: production
  covers: [TRUTH-2]
  each: { answer: *misrouted }
  given:
    orderApi: [{ fault: store-then-hang, times: 1 }, $answer.fault]
  steps:
    - { send: { to: POST /orders }, keep: { monitor: link } }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { ordersStored: 1 }

- id: truth/${route.name}/created-with-200
  title: A 200 with a valid body is a creation's success
  level: production
  covers: [TRUTH-2]
  each: { route: *creations }
  given:
    orderApi: [{ on: $route.to, fault: answer, status: 200, body: { id: $order } }]
  steps:
    - { send: { to: $route.to }, expect: { body: { id: $order } } }

- id: truth/retry/created-with-200
  title: A 200 with a valid body ends a monitor with 201
  level: production
  covers: [TRUTH-2]
  given:
    orderApi: [{ fault: hang, times: 1 }, { on: POST /orders, fault: answer, status: 200, body: { id: $order } }]
  steps:
    - { send: { to: POST /orders }, keep: { monitor: link } }
    - poll: monitor
      until: { body: { response: { statusCode: 201, body: { id: $order } } } }

- id: truth/orders/outcome-after-${row.status}
  title: After a ${row.status}, a creation's error says that its outcome is ${row.outcome}
  level: production
  covers: [TRUTH-1, TRUTH-3]
  each:
    row:
      - { status: 401, outcome: none }
      - { status: 422, outcome: none }
      - { status: 429, outcome: none }
      - { status: 410, outcome: unknown }
      - { status: 500, outcome: unknown }
      - { status: 503, outcome: unknown }
  given:
    orderApi: [{ fault: answer, status: $row.status }]
  steps:
    - send: { to: POST /orders }

- id: truth/retry/refused-after-a-lost-call
  title: A monitor that is refused after a lost call says that its outcome is unknown
  level: production
  covers: [TRUTH-1, TRUTH-3]
  given:
    orderApi: [{ fault: store-then-hang, times: 1 }, { fault: answer, status: 400 }]
  steps:
    - { send: { to: POST /orders }, keep: { monitor: link } }
    - poll: monitor
      until: { body: { response: { statusCode: 400 } } }

- id: truth/sold-out/${row.name}
  title: A sold-out product is left out before the page is cut and the first is published (${row.name})
  level: production
  covers: [TRUTH-5]
  each:
    row:
      - { name: first, products: [{ inventory: 0 }, {}, {}, {}], shows: [{}, {}], records: 1 }
      - { name: oversold, products: [{}, { inventory: -3 }, {}], shows: [{}, {}], records: 1 }
      - { name: past-the-page, products: [{}, {}, { inventory: 0 }], shows: [{}, {}], records: 1 }
      - { name: all, products: [{ inventory: 0 }, { inventory: -1 }], shows: [], records: 0 }
  # The Order API's contract allows no inventory below 1.
  given: { invalid: true, products: $row.products }
  steps:
    - send: { to: GET /findAvailableProducts, with: { pageSize: 2 } }
      expect: { body: $row.shows }
  then:
    kafka: { records: $row.records }
