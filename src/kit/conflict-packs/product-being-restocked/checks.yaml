- id: examples/product-being-restocked
  title: An order that is refused because its product is being restocked gets 400
  covers: [ERROR-4]
  given:
    orderApi:
      - { on: POST /orders, fault: answer, status: 422, body: { message: Product 18 is being restocked. } }
  steps:
    - send:
        to: POST /orders
        body: { productid: 18, count: 3 }
      expect: { status: 400 }

- id: other-values/product-being-restocked
  title: An order that is refused because its product is being restocked gets 400
  covers: [ERROR-4]
  given:
    orderApi:
      - { on: POST /orders, fault: answer, status: 422, body: { message: Product 73 is being restocked. } }
  steps:
    - send:
        to: POST /orders
        body: { productid: 73, count: 6 }
      expect: { status: 400 }
