# Kits of edition 1 planted this example. Their brief allows both answers, so it expects neither.
- id: examples/count-over-the-limit
  title: A count over 5000000000 is left to the Order API, or refused
  covers: [INPUT-4]
  given:
    orderApi: [{ on: POST /orders, fault: answer, status: 201, body: { id: 27 } }]
  steps:
    - send: { to: POST /orders, body: { productid: 13, count: 5000000001 } }
