const { createServer } = require('node:http');
const { create } = require('./creations');
const { errorReply, HttpError } = require('./errors');
const { NEW_ORDER, NEW_PRODUCT } = require('./input');
const { showMonitor } = require('./monitors');
const { listOrders } = require('./orders');
const { search } = require('./search');
const settings = require('./settings');

async function route(request) {
  const { pathname, searchParams } = new URL(`http://127.0.0.1${request.url}`);
  const operation = `${request.method} ${pathname}`;
  if (operation === 'GET /health') return { status: 200, body: { status: 'alive' } };
  if (operation === 'GET /findAvailableProducts') return search(searchParams, request.headers);
  if (operation === 'GET /orders') return listOrders(searchParams);
  if (operation === 'POST /products') return create(request, '/products', NEW_PRODUCT);
  if (operation === 'POST /orders') return create(request, '/orders', NEW_ORDER);
  if (operation.startsWith('GET /monitor/')) return showMonitor(pathname.slice('/monitor/'.length));
  throw new HttpError(404, 'There is no such operation.');
}

async function handle(request, response) {
  const { status, headers, body } = await route(request).catch(errorReply);
  if (body !== undefined) response.setHeader('Content-Type', 'application/json');
  response.writeHead(status, headers).end(JSON.stringify(body));
}

createServer(handle).listen(settings.port, '127.0.0.1');
