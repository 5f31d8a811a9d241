# What the product BFF publishes. Ids such as EVENT-1 name rules in spec/rules.yaml.
#
# Everything here belongs to the Core level, except the keywords that a schema names in
# x-production-keywords: they bound integers to ±(2^53 − 1), which every JSON reader holds exactly (EXACT-2).
asyncapi: 3.0.0
info:
  title: Product BFF events
  version: 1.0.0
  description: One record for each search that finds something.
  license: { name: MIT, url: 'https://opensource.org/license/mit' }
defaultContentType: application/json

servers:
  kafka:
    host: '{bootstrapServer}'
    protocol: kafka
    variables:
      bootstrapServer: { default: '127.0.0.1:9092', description: One of KAFKA_BOOTSTRAP_SERVERS. }

channels:
  productQueries:
    address: product-queries
    description: The default topic, which KAFKA_TOPIC replaces. The service does not create it.
    messages:
      productFound: { $ref: '#/components/messages/ProductFound' }

operations:
  publishProductFound:
    action: send
    channel: { $ref: '#/channels/productQueries' }
    summary: Publish the first product of a search
    description: >-
      Only a search that has products to return publishes (EVENT-1), and it answers 200 only once the broker
      has acknowledged the record (EVENT-4). A record may also arrive for a search that gave up waiting and
      answered 503 (EVENT-5). Consumers must not rely on the record's key, partition or compression.
    messages:
      - $ref: '#/channels/productQueries/messages/productFound'

components:
  messages:
    ProductFound:
      name: ProductFound
      summary: A plain JSON object in UTF-8, with no envelope (EVENT-2).
      contentType: application/json
      headers:
        type: object
        description: The record has none, not even for tracing or type names (EVENT-3).
        additionalProperties: false
      payload: { $ref: '#/components/schemas/ProductFound' }
      examples:
        - name: plain
          payload: { id: 12, name: Atlas of Tides, inventory: 40 }
        - name: withCategories
          payload: { id: 15, name: 星の地図帳, inventory: 3, categories: [{ id: 2, name: Astronomy }] }

  schemas:
    ProductFound:
      type: object
      additionalProperties: false
      required: [id, name, inventory]
      properties:
        id:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
          x-production-keywords: [minimum, maximum]
        name: { type: string }
        inventory: { type: integer }
        categories:
          type: array
          description: May be absent or empty, but never null.
          items: { $ref: '#/components/schemas/Category' }
    Category:
      type: object
      required: [id, name]
      properties:
        id: { type: integer }
        name: { type: string }
