# yaml-language-server: $schema=../scenario.schema.json
# Examples are scenarios with their data spelt out. They are run like any other check.

- id: examples/search-times-out
  title: A search that the Order API does not answer gets 429
  covers: [ERROR-4, ERROR-2]
  given:
    orderApi: [{ on: GET /products, fault: hang }]
  steps:
    - send:
        to: GET /findAvailableProducts
        query: { type: gadget, from-date: '2022-01-01', to-date: '2022-06-30' }
        headers: { pageSize: 10 }
      expect: { status: 429 }

- id: examples/creation-times-out
  title: A creation that the Order API does not answer gets 202, and its monitor ends with the id
  covers: [ERROR-4, MONITOR-1, MONITOR-2, MONITOR-4]
  given:
    orderApi:
      - { on: POST /products, fault: hang, times: 1 }
      - { on: POST /products, fault: answer, status: 201, body: { id: 31 } }
  steps:
    - send: { to: POST /products, body: { name: Pocket barometer, type: gadget, inventory: 12 } }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until:
        body:
          request: { method: POST, body: { name: Pocket barometer, type: gadget, inventory: 12 } }
          response: { statusCode: 201, body: { id: 31 } }
