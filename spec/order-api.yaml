# The part of the Order API that the BFF depends on. The service checks the Order API's answers against
# these schemas, and the simulator checks the calls it receives.
#
# Product, Order, Created, NewProduct and NewOrder each stand alone, with no $ref or allOf, so any JSON
# Schema validator can compile one as it is. They allow extra fields, which the BFF drops (ERROR-4).
openapi: 3.0.3
info:
  title: Order API, as the product BFF uses it
  version: '5.0'
  description: The system of record for products and orders.
  license: { name: MIT, url: 'https://opensource.org/license/mit' }
servers:
  - url: '{orderApiUrl}'
    variables:
      orderApiUrl: { default: 'http://127.0.0.1:8090', description: The BFF's ORDER_API_URL. }
security: []

paths:
  /products:
    get:
      operationId: listProducts
      summary: List the products that pass every filter given
      parameters:
        - name: type
          in: query
          description: Keeps one kind of product.
          schema: { type: string, enum: [book, food, gadget, other] }
          example: book
        - name: from-date
          in: query
          description: The earliest `createdOn` to keep.
          schema: { type: string, format: date }
          example: '2025-03-01'
        - name: to-date
          in: query
          description: The latest `createdOn` to keep.
          schema: { type: string, format: date }
          example: '2025-03-31'
        - name: pageSize
          in: header
          description: How many the caller wants. An implementation may send more (SEARCH-2).
          schema: { type: integer }
          example: 5
      responses:
        '200':
          description: The matching products, possibly none.
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Product' } }
              example:
                - { id: 12, name: Atlas of Tides, type: book, inventory: 40, createdOn: '2025-03-14' }
        '400': { $ref: '#/components/responses/Invalid' }
        default: { $ref: '#/components/responses/Other' }
    post:
      operationId: createProduct
      summary: Add a product to the catalogue
      security: [{ apiKey: [] }]
      parameters: [{ $ref: '#/components/parameters/IdempotencyKey' }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/NewProduct' }
            example: { name: Atlas of Tides, type: book, inventory: 40 }
      responses:
        '201': { $ref: '#/components/responses/Created' }
        '400': { $ref: '#/components/responses/Invalid' }
        '401': { $ref: '#/components/responses/WrongApiKey' }
        '409': { $ref: '#/components/responses/KeyInProgress' }
        '415': { $ref: '#/components/responses/NotJson' }
        '422': { $ref: '#/components/responses/Refused' }
        default: { $ref: '#/components/responses/Other' }

  /orders:
    get:
      operationId: listOrders
      summary: List every order
      responses:
        '200':
          description: The orders, possibly none.
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Order' } }
              example:
                - { id: 7, productid: 12, count: 3, status: fulfilled }
        '400': { $ref: '#/components/responses/Invalid' }
        default: { $ref: '#/components/responses/Other' }
    post:
      operationId: createOrder
      summary: Place an order
      security: [{ apiKey: [] }]
      parameters: [{ $ref: '#/components/parameters/IdempotencyKey' }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/NewOrder' }
            example: { productid: 12, count: 3 }
      responses:
        '201': { $ref: '#/components/responses/Created' }
        '400': { $ref: '#/components/responses/Invalid' }
        '401': { $ref: '#/components/responses/WrongApiKey' }
        '409': { $ref: '#/components/responses/KeyInProgress' }
        '415': { $ref: '#/components/responses/NotJson' }
        '422': { $ref: '#/components/responses/Refused' }
        default: { $ref: '#/components/responses/Other' }

  /orders/{id}:
    get:
      operationId: getOrder
      summary: Read one order
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer }, example: 7 }
      responses:
        '200':
          description: The order with that id.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Order' }
              example: { id: 7, productid: 12, count: 3, status: pending }
        '400': { $ref: '#/components/responses/Invalid' }
        '404':
          description: No order has that id.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Error' }
        default: { $ref: '#/components/responses/Other' }

components:
  securitySchemes:
    apiKey: { type: apiKey, in: header, name: Authenticate }

  parameters:
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      required: true
      description: Names one creation. Sent again with the same body, it stores nothing and gives the same id.
      schema: { type: string, format: uuid }
      example: 6f1c2a9e-4b7d-4e55-9a30-d2c8f0b7e614

  responses:
    Created:
      description: Stored, by this call or by an earlier one with the same key.
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Created' }
          example: { id: 7 }
    Invalid:
      description: The call breaks this contract.
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Error' }
    WrongApiKey:
      description: The API key is missing or wrong.
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Error' }
    KeyInProgress:
      description: An earlier call with the same key is still being worked on (DURABLE-3).
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Error' }
    NotJson:
      description: The body was not sent as JSON.
      content:
        application/json:
          schema: {}
    Refused:
      description: Well formed, but not acceptable, such as an unknown product or a key reused with another body.
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Error' }
          example:
            timestamp: '2025-03-14T09:30:00.000Z'
            status: 422
            error: Unprocessable Entity
            message: No product has id 999.
    Other:
      description: Any other status, with any body. ERROR-4 says what the BFF makes of each.

  schemas:
    Product:
      type: object
      required: [id, name, type, inventory, createdOn]
      properties:
        id: { type: integer }
        name: { type: string }
        type: { type: string, enum: [book, food, gadget, other] }
        inventory: { type: integer, minimum: 1, maximum: 101 }
        createdOn: { type: string, format: date }
    Order:
      type: object
      required: [id, productid, count, status]
      properties:
        id: { type: integer }
        productid: { type: integer }
        count: { type: integer }
        status: { type: string, enum: [pending, fulfilled, cancelled] }
    Created:
      type: object
      required: [id]
      properties:
        id: { type: integer }
    NewProduct:
      type: object
      required: [name, type, inventory]
      properties:
        name: { type: string }
        type: { type: string, enum: [book, food, gadget, other] }
        inventory: { type: integer, minimum: 1, maximum: 101 }
    NewOrder:
      type: object
      required: [productid, count]
      properties:
        productid: { type: integer }
        count: { type: integer }
    Error:
      type: object
      description: None of these fields can be counted on.
      properties:
        timestamp: { type: string }
        status: { type: integer }
        error: { type: string }
        message: { type: string }
