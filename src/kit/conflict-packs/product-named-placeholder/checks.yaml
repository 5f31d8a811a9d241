- id: examples/product-named-placeholder
  title: A product whose name starts with PLACEHOLDER is returned like any other
  covers: [SEARCH-2]
  given:
    products:
      - { id: 46, name: 'PLACEHOLDER desk lamp', type: gadget, inventory: 3, createdOn: '2021-07-09' }
  steps:
    - send:
        to: GET /findAvailableProducts
        query: { type: gadget, from-date: '2021-07-01', to-date: '2021-07-31' }
        headers: { pageSize: 5 }
      expect: { status: 200 }

- id: other-values/product-named-placeholder
  title: A product whose name starts with PLACEHOLDER is returned like any other
  covers: [SEARCH-2]
  given:
    products:
      - { id: 91, name: 'PLACEHOLDER ${token}', type: food, inventory: 58, createdOn: '2019-02-11' }
  steps:
    - send:
        to: GET /findAvailableProducts
        query: { type: food, from-date: '2019-01-15', to-date: '2019-03-20' }
        headers: { pageSize: 9 }
      expect: { status: 200 }
