# yaml-language-server: $schema=../scenario.schema.json
# Reading orders. ORDERS-2 may use the list or the single-order route, so the Order API serves both.

- id: orders/list-translates-fulfilled
  title: Each fulfilled becomes completed, and pending and cancelled stay
  covers: [ORDERS-1]
  given:
    orders: [{ status: fulfilled }, { status: pending }, { status: cancelled }, { status: fulfilled }]
  steps:
    - send: { to: GET /orders }
      expect:
        status: 200
        body: [{ status: completed }, { status: pending }, { status: cancelled }, { status: completed }]

- id: orders/list-is-empty
  title: No orders is 200 with an empty array
  covers: [ORDERS-1]
  given: { orders: [] }
  steps:
    - { send: { to: GET /orders }, expect: { status: 200, body: [] } }

- id: orders/list-is-read-afresh
  title: Each read shows the Order API's orders as they are then
  covers: [ORDERS-1, ORDERS-2]
  given: { orders: [{ status: pending }] }
  steps:
    - { send: { to: GET /orders }, expect: { body: [{ status: pending }] } }
    - { send: { to: GET /orders, with: { orderId: $order } }, expect: { body: [{ status: pending }] } }
    - given: { orders: [{ status: cancelled }] }
    - { send: { to: GET /orders }, expect: { body: [{ status: cancelled }] } }
    - { send: { to: GET /orders, with: { orderId: $order } }, expect: { body: [{ status: cancelled }] } }

- id: orders/lookup-finds-${status.shown}
  title: With orderId, the answer is an array of that one order, shown as ${status.shown}
  covers: [ORDERS-2, ORDERS-1]
  each:
    status:
      - { stored: fulfilled, shown: completed }
      - { stored: pending, shown: pending }
      - { stored: cancelled, shown: cancelled }
  given:
    orders: [{ productid: $order }, { status: $status.stored }, {}]
  steps:
    - send: { to: GET /orders, with: { orderId: $order } }
      expect: { status: 200, body: [{ id: $order, status: $status.shown }] }

- id: orders/lookup-finds-nothing
  title: An orderId that no order has gives an empty array
  covers: [ORDERS-2]
  steps:
    - send: { to: GET /orders, with: { orderId: $unknownId } }
      expect: { status: 200, body: [] }

- id: orders/lookup-of-zero
  title: An orderId of 0 is an id like any other, not a missing one
  covers: [ORDERS-2, INPUT-6]
  steps:
    - send: { to: GET /orders, with: { orderId: 0 } }
      expect: { status: 200, body: [] }

- id: orders/completed-is-not-the-order-apis-word
  title: An order that arrives as completed breaks the Order API's contract
  covers: [ERROR-4, ORDERS-1]
  given:
    invalid: true
    orders: [{}, {}, { status: completed }]
  steps:
    - { send: { to: GET /orders }, expect: { status: 502 } }

- id: orders/any-integers-are-shown
  title: The contract puts no bounds on an order's count or product, so neither does the BFF
  covers: [ORDERS-1, ERROR-4]
  given:
    orders: [{ count: 0 }, { count: 5000 }, { count: -2, productid: 0 }]
  steps:
    - { send: { to: GET /orders }, expect: { status: 200 } }
