/* global SwaggerUIBundle */
fetch('docs/openapi.json')
  .then((response) => response.json())
  .then((spec) => {
    // "Try it" calls the service that served the page, wherever that is.
    const url = new URL('.', location.href).href.replace(/\/$/, '');
    SwaggerUIBundle({
      dom_id: '#docs',
      spec: { ...spec, servers: [{ url }] },
      // By default the document's address is sent to an online validator.
      validatorUrl: null,
      tryItOutEnabled: true,
      displayRequestDuration: true,
    });
  });
