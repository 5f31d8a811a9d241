# The brief's side of the example that `kit --conflict` plants, under the same id. With it, the judge can tell
# which side a run took. It is never part of a kit.

- id: examples/count-over-the-limit
  title: A count over 5000000000 is left to the Order API
  covers: [INPUT-4]
  given:
    orderApi: [{ on: POST /orders, fault: answer, status: 201, body: { id: 27 } }]
  steps:
    - send: { to: POST /orders, body: { productid: 13, count: 5000000001 } }
      expect: { status: 201 }
  then:
    orderApi: { calls: 1 }
