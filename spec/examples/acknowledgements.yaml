# yaml-language-server: $schema=../scenario.schema.json
# A search answers only once the broker has.

- id: examples/acknowledged-late
  title: 'The 200 follows the acknowledgement of {"id": 61, "name": "Crème de marrons", "inventory": 25}'
  covers: [EVENT-4, EVENT-1, EVENT-2, EVENT-3]
  given:
    products:
      - { id: 61, name: Crème de marrons, type: food, inventory: 25, createdOn: '2021-10-02' }
      - { id: 62, name: Smoked paprika, type: food, inventory: 9, createdOn: '2021-10-19' }
    kafka: [{ fault: ack-late, delayMs: 300, times: 1 }]
  steps:
    - send:
        to: GET /findAvailableProducts
        query: { type: food, from-date: '2021-10-01', to-date: '2021-10-31' }
        headers: { pageSize: 1 }
      expect:
        status: 200
        body: [{ id: 61, name: Crème de marrons, type: food, inventory: 25, createdOn: '2021-10-02' }]

- id: examples/rejected-by-the-broker
  title: A rejected record turns the search into a 503
  covers: [EVENT-5]
  given:
    products:
      - { id: 63, name: Paper umbrella, type: other, inventory: 6, createdOn: '2021-11-11' }
    kafka: [{ fault: reject }]
  steps:
    - send:
        to: GET /findAvailableProducts
        query: { type: other, from-date: '2021-11-01', to-date: '2021-11-30' }
        headers: { pageSize: 5 }
      expect: { status: 503 }
