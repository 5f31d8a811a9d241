# yaml-language-server: $schema=../scenario.schema.json
# The Order API is not trusted to have applied the filters.

- id: examples/food-among-books
  title: One product of another type makes the search a 502
  covers: [SEARCH-3, EVENT-1]
  given:
    products:
      - { id: 41, name: Atlas of Tides, type: book, inventory: 40, createdOn: '2021-03-14' }
      - { id: 42, name: Smoked paprika, type: food, inventory: 9, createdOn: '2021-03-20' }
  steps:
    - send:
        to: GET /findAvailableProducts
        query: { type: book, from-date: '2021-03-01', to-date: '2021-03-31' }
        headers: { pageSize: 5 }
      expect: { status: 502 }
  then:
    kafka: { records: 0 }

- id: examples/too-old-past-the-page
  title: A product outside the range counts even when it would have been cut off
  covers: [SEARCH-3, ERROR-4]
  given:
    products:
      - { id: 43, name: Desk lamp, type: gadget, inventory: 3, createdOn: '2021-05-01' }
      - { id: 44, name: Folding keyboard, type: gadget, inventory: 8, createdOn: '2021-04-30' }
  steps:
    - send:
        to: GET /findAvailableProducts
        query: { type: gadget, from-date: '2021-05-01', to-date: '2021-05-31' }
        headers: { pageSize: 1 }
      expect: { status: 502 }
