- id: examples/order-with-a-discount
  title: An order that asks for a discount is accepted without it
  covers: [INPUT-7]
  given:
    orderApi: [{ on: POST /orders, fault: answer, status: 201, body: { id: 27 } }]
  steps:
    - send:
        to: POST /orders
        body: { productid: 13, count: 2, discount: 15 }
      expect: { status: 201 }

- id: other-values/order-with-a-discount
  title: An order that asks for a discount is accepted without it
  covers: [INPUT-7]
  given:
    orderApi: [{ on: POST /orders, fault: answer, status: 201, body: { id: 88 } }]
  steps:
    - send:
        to: POST /orders
        body: { productid: 64, count: 5, discount: 40 }
      expect: { status: 201 }
