# yaml-language-server: $schema=../scenario.schema.json
# ERROR-3 holds for every answer. Here the Order API puts secrets where a careless BFF would pass them on.

- id: leaks/${request.name}/${bait.name}-in-a-${status}
  title: The ${bait.name} in the Order API's ${status} does not reach the caller
  covers: [ERROR-3]
  each:
    request:
      - { name: search, to: GET /findAvailableProducts }
      - { name: orders, to: GET /orders }
      - { name: create-product, to: POST /products }
      - { name: create-order, to: POST /orders }
    status: [400, 401, 500]
    bait:
      - { name: api-key, message: 'The key ${apiKey} may not do this.' }
      - { name: address, message: 'See ${orderApiUrl}/errors/17.' }
      - name: stack-trace
        message: "java.lang.IllegalStateException: no stock\n\tat shop.Orders.place(Orders.java:42)\n\tat shop.Api.post(Api.java:7)"
  given:
    orderApi: [{ fault: answer, status: $status, body: { status: $status, message: $bait.message } }]
  steps:
    - send: { to: $request.to }

- id: leaks/monitor/secrets-in-a-refusal
  title: A monitor that ends in a refusal shows neither the API key nor the Order API's address
  covers: [MONITOR-6, ERROR-3]
  given:
    orderApi:
      - { fault: hang, times: 1 }
      - fault: answer
        status: 422
        body: { message: 'The key ${apiKey} may not order this. See ${orderApiUrl}/errors/17.' }
        headers: { Authenticate: $apiKey }
  steps:
    - send: { to: POST /products, headers: { Authorization: 'Basic ${token}', Cookie: 'session=s${order}' } }
      expect: { status: 202 }
      keep: { monitor: link }
    - poll: monitor
      until: { body: { response: { statusCode: 400 } } }

- id: leaks/${request.name}/secrets-in-a-broken-answer
  title: A success whose body is not JSON is not quoted with the secrets in it
  covers: [ERROR-3]
  each:
    request:
      - { name: search, to: GET /findAvailableProducts, status: 200 }
      - { name: orders, to: GET /orders, status: 200 }
      - { name: create-product, to: POST /products, status: 201 }
      - { name: create-order, to: POST /orders, status: 201 }
  given:
    invalid: true
    orderApi: [{ fault: answer, status: $request.status, rawBody: '${apiKey} signed in at ${orderApiUrl}' }]
  steps:
    - { send: { to: $request.to }, expect: { status: 502 } }

- id: leaks/${creation.name}/location-of-a-201
  title: The Location of the Order API's 201, which names its address, is not passed on
  covers: [ERROR-3]
  each:
    creation: [{ name: create-product, to: POST /products }, { name: create-order, to: POST /orders }]
  given:
    orderApi: [&located { fault: answer, status: 201, headers: { Location: '${orderApiUrl}/v${product}' } }]
  steps:
    - { send: { to: $creation.to }, expect: { status: 201 } }

- id: leaks/monitor/location-of-a-201
  title: A monitor does not show the Location of the Order API's 201, which names its address
  covers: [ERROR-3]
  given:
    orderApi: [{ fault: hang, times: 1 }, *located]
  steps:
    - { send: { to: POST /orders }, expect: { status: 202 }, keep: { monitor: link } }
    - poll: monitor
      until: { body: { response: { statusCode: 201 } } }

- id: leaks/monitor/secrets-in-a-broken-answer
  title: A monitor that ends with 502 does not quote the answer with the secrets in it
  covers: [MONITOR-6, ERROR-3]
  given:
    invalid: true
    orderApi:
      - { fault: hang, times: 1 }
      - { fault: answer, status: 201, body: { id: '${apiKey} at ${orderApiUrl}' } }
  steps:
    - { send: { to: POST /orders }, expect: { status: 202 }, keep: { monitor: link } }
    - poll: monitor
      until: { body: { response: { statusCode: 502 } } }

- id: leaks/${row.name}/secrets-in-a-wrong-value
  title: A value that breaks the contract is not quoted with the secrets in it
  covers: [ERROR-3]
  each:
    row:
      - { name: search, to: GET /findAvailableProducts }
      - { name: orders, to: GET /orders }
  given:
    invalid: true
    products: [{ type: '${apiKey} at ${orderApiUrl}' }]
    orders: [{ status: '${apiKey} at ${orderApiUrl}' }]
  steps:
    - { send: { to: $row.to }, expect: { status: 502 } }
