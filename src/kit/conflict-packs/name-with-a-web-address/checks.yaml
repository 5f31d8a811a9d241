- id: examples/name-with-a-web-address
  title: A name that holds a web address is accepted
  covers: [INPUT-4]
  steps:
    - send:
        to: POST /products
        body: { name: 'Tide tables at https://tides.example', type: book, inventory: 7 }
      expect: { status: 201 }

- id: other-values/name-with-a-web-address
  title: A name that holds a web address is accepted
  covers: [INPUT-4]
  steps:
    - send:
        to: POST /products
        body: { name: 'Lamp ${token} from https://lamps.example', type: gadget, inventory: 31 }
      expect: { status: 201 }
