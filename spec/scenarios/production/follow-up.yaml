# yaml-language-server: $schema=../../scenario.schema.json
# DURABLE-3: a creation that got no answer may have happened, so it is followed up.

- id: follow-up/${route.name}/${trouble.name}
  title: ${trouble.title} gives 202 and a retry, and one thing is created
  level: production
  covers: [DURABLE-3]
  each:
    route: &creations
      - { name: orders, to: POST /orders, orders: 1, products: 0 }
      - { name: products, to: POST /products, orders: 0, products: 1 }
    trouble:
      - { name: dropped, title: A dropped connection, fault: { fault: drop } }
      - {
          name: stored-then-dropped,
          title: A connection dropped after storing,
          fault: { fault: store-then-drop },
        }
      - { name: conflict, title: A 409, fault: { fault: store-then-answer, status: 409 } }
  given:
    orderApi: [$trouble.fault]
  steps:
    - send: { to: $route.to }
      expect: { status: 202 }
      keep: { monitor: link }
    - given: { orderApi: [] }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then: &once
    orderApi: { ordersStored: $route.orders, productsStored: $route.products, distinctIdempotencyKeys: 1 }

# The call may be sent again while the caller waits, or left to a monitor.
- id: follow-up/${route.name}/dropped-once
  title: A connection that is dropped once, after storing, leads to the id and to nothing more
  level: production
  covers: [DURABLE-3]
  each:
    route: *creations
  given:
    orderApi: [{ fault: store-then-drop, times: 1 }]
  steps:
    - send: { to: $route.to }
      expect: { status: [201, 202] }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then: *once

# Half an answer is both a dropped connection and a body that is not JSON. Neither is a 503 here.
- id: follow-up/orders/dropped-mid-answer
  title: A connection that is dropped halfway through the answer is followed up, or is a 502
  level: production
  covers: [DURABLE-3]
  given:
    orderApi: [{ fault: drop-mid-body }]
  steps:
    - send: { to: POST /orders }
      expect: { status: [202, 502] }
      keep: { monitor: link }
    - given: { orderApi: [] }
    - poll: monitor
  then:
    orderApi: { ordersStored: 1, distinctIdempotencyKeys: 1 }

- id: follow-up/conflict-on-a-retry
  title: A 409 to a monitor's retry means try again
  level: production
  covers: [DURABLE-3]
  given:
    orderApi:
      - { fault: store-then-hang, times: 1 }
      - { fault: answer, status: 409, times: 2 }
  steps:
    - send: { to: POST /orders }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }
  then:
    orderApi: { ordersStored: 1, distinctIdempotencyKeys: 1 }

- id: follow-up/conflict-on-${read.name}
  title: A 409 to a read is 502
  level: production
  covers: [DURABLE-3]
  each:
    read:
      - { name: a-search, send: { to: GET /findAvailableProducts } }
      - { name: orders, send: { to: GET /orders } }
      - { name: one-order, send: { to: GET /orders, with: { orderId: $order } } }
  given:
    orderApi: [{ fault: answer, status: 409 }]
  steps:
    - { send: $read.send, expect: { status: 502 } }
  then:
    orderApi: { calls: 1 }
