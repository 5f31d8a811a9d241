# yaml-language-server: $schema=../scenario.schema.json
# What is invalid on purpose is marked so, and "examples validate" makes sure that it really is.

- id: examples/count-as-text
  title: A number in quotes is not an integer
  covers: [INPUT-3, INPUT-1, ERROR-1]
  steps:
    - send: { to: POST /orders, body: { productid: 12, count: '3' } }
      invalid: true
      expect: { status: 400, body: { status: 400 } }
  then:
    orderApi: { calls: 0 }

- id: examples/json-sent-as-text
  title: Another media type gets 400, not 415
  covers: [INPUT-2, INPUT-1]
  steps:
    - send:
        to: POST /products
        headers: { Content-Type: text/plain }
        body: { name: Walnut chess set, type: other, inventory: 4 }
      invalid: true
      expect: { status: 400 }

- id: examples/body-cut-short
  title: A body that is not JSON gets 400
  covers: [INPUT-2, INPUT-1]
  steps:
    - send: { to: POST /orders, rawBody: '{"productid": 12, "count":' }
      invalid: true
      expect: { status: 400 }

- id: examples/order-api-sends-no-id
  title: A 201 without an id breaks the Order API's contract, and leads to 502
  covers: [ERROR-4]
  given:
    invalid: true
    orderApi: [{ on: POST /orders, fault: answer, status: 201, body: { ok: true } }]
  steps:
    - send: { to: POST /orders, body: { productid: 14, count: 1 } }
      expect: { status: 502 }
