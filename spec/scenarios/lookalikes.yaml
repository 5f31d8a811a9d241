# yaml-language-server: $schema=../scenario.schema.json
# Text that looks like a known field, a parameter or syntax, to a service that searches where it should parse.

- id: lookalikes/parameters
  title: Unknown parameters that look like known ones are ignored
  covers: [INPUT-7]
  steps:
    - send:
        to: GET /findAvailableProducts
        with: { type: $absent }
        query: { subtype: $otherType, note: 'a?b&type=${otherType}&to-date=never#c' }
      expect: { status: 200 }
    - { send: { to: GET /orders, query: { lastorderId: none, note: '&orderId=1' } }, expect: { status: 200 } }

- id: lookalikes/${creation.name}/fields
  title: Known names inside an unknown field, in the body or in the answer, are ignored
  covers: [INPUT-7, ERROR-4]
  each:
    creation:
      - { name: create-product, to: POST /products }
      - { name: create-order, to: POST /orders }
    decoy: [{ id: 1, name: 7, type: none, inventory: 0, productid: x, count: x, price: 2.5, text: '"id":2,"count":3}' }]
  given:
    orderApi: [{ fault: answer, status: 201, body: { before: $decoy, id: $order, after: [$decoy] } }]
  steps:
    - send: { to: $creation.to, with: { meta: $decoy, constructor: x, toString: 1 } }
      expect: { status: 201, body: { id: $order } }

- id: lookalikes/names
  title: A name that looks like syntax, or cannot be seen, is unchanged in a search, a record, a call and a monitor
  covers: [INPUT-4, SEARCH-2, EVENT-2, MONITOR-2]
  each:
    text: ["\uFEFF$& %41 &amp; \\u0041 \\n {\"id\":1,]} fulfilled \u200B\u2028\uFFFD\x7F\u00AD\u00A0"]
  given:
    products: [{ name: $text }]
    orderApi: [{ on: POST /products, fault: hang, times: 1 }]
  steps:
    - { send: { to: GET /findAvailableProducts }, expect: { status: 200 } }
    - { send: { to: POST /products, with: { name: '${text}${token}' } }, keep: { monitor: link } }
    - poll: monitor
