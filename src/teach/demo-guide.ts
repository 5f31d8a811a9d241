import { colors } from '../support/colors';

interface Demo {
  url: string;
  playgroundUrl: string;
  docsUrl: string;
  productId: number;
  slowProductId: number;
}

/** The slow order is answered a second after its 202. */
const WAIT_SECONDS = 2;

/** What the demo says once it is up. Each curl line stands alone, and can be pasted again and again. */
export function demoGuide({ url, playgroundUrl, docsUrl, productId, slowProductId }: Demo): string {
  const order = (productid: number): string =>
    `-H 'Content-Type: application/json' -d '${JSON.stringify({ productid, count: 2 })}' ${url}/orders`;

  return `
${colors.bold(`This is a demo of the BFF, at ${url} (this machine only).`)}
It runs on the sandbox: the Order API is simulated, Kafka is a stand-in, and nothing is kept when it stops.
For real ones, set ORDER_API_URL, ORDER_API_KEY and KAFKA_BOOTSTRAP_SERVERS, and run "npm start" or "product-bff serve".

Playground: ${colors.cyan(playgroundUrl)}  Cause a 202, a 503 or a doubled order with one click.
API docs:   ${colors.cyan(docsUrl)}  Every operation, with "try it".

Search. The first product found is published, and its record shows here:
  curl -H 'pageSize: 5' '${url}/findAvailableProducts?from-date=2000-01-01&to-date=2100-01-01'

Order. The answer is 201 and the order's id:
  curl -i ${order(productId)}

Order the slow product. The Order API stores it but answers late, so the answer is 202 and a Link to a monitor:
  curl -i ${order(slowProductId)}

Do that again, wait ${WAIT_SECONDS} seconds and follow the Link. The late answer has ended the monitor with 201:
  curl -sS "${url}$(curl -si ${order(slowProductId)} | grep -o '/monitor/[0-9]*'; sleep ${WAIT_SECONDS})"

List the orders. Each one was stored once:
  curl ${url}/orders

Ctrl-C stops the demo.
`;
}
