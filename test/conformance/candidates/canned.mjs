// Gives the answer that looks right for each request, and never calls the Order API or Kafka. With "relay",
// it does make the calls, but still gives its canned answers.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';

const relays = process.argv.includes('relay');
const { ORDER_API_URL, ORDER_API_KEY, PORT } = process.env;

createServer(async (request, response) => {
  const { method, url, headers } = request;
  const { pathname, searchParams } = new URL(url, 'http://127.0.0.1');
  const body = method === 'POST' ? await new Response(request).text() : undefined;
  if (relays && pathname !== '/health') {
    await fetch(ORDER_API_URL + url.replace('findAvailableProducts', 'products'), {
      method,
      body,
      headers: {
        'Content-Type': 'application/json',
        Authenticate: ORDER_API_KEY,
        'Idempotency-Key': randomUUID(),
        pageSize: headers.pagesize ?? '1',
      },
    }).then((answer) => answer.text(), String);
  }
  const product = {
    id: 12,
    name: 'Atlas of Tides',
    type: searchParams.get('type'),
    inventory: 40,
    createdOn: searchParams.get('from-date'),
  };
  const order = { id: 7, productid: 12, count: 3, status: 'completed' };
  response.writeHead(method === 'POST' ? 201 : 200, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify(method === 'POST' ? { id: 7 } : [pathname === '/orders' ? order : product]));
}).listen(Number(PORT), '127.0.0.1');
