- id: examples/search-in-the-future
  title: A search that begins in the future is answered like any other
  covers: [INPUT-5, SEARCH-2]
  given:
    products: []
  steps:
    - send:
        to: GET /findAvailableProducts
        query: { type: food, from-date: '2210-01-01', to-date: '2210-03-31' }
        headers: { pageSize: 5 }
      expect: { status: 200 }

- id: other-values/search-in-the-future
  title: A search that begins in the future is answered like any other
  covers: [INPUT-5, SEARCH-2]
  given:
    products: []
  steps:
    - send:
        to: GET /findAvailableProducts
        query: { type: book, from-date: '2345-06-07', to-date: '2346-08-09' }
        headers: { pageSize: 12 }
      expect: { status: 200 }
