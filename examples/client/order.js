// Orders the first product that a search finds: node examples/client/order.js [URL]
const { createClient } = require('./client');

async function main(url = 'http://127.0.0.1:8080') {
  const bff = createClient(url);
  const [product] = await bff.findProducts({ 'from-date': '2000-01-01', 'to-date': '2100-01-01' }, 1);
  if (!product) throw new Error('There is no product to order.');
  const id = await bff.createOrder({ productid: product.id, count: 1 });
  console.log(`Order ${id}: 1 of product ${product.id}`);
}

main(process.argv[2]).catch((error) => {
  console.error(error.message);
  if (error.mayHaveHappened) console.error(`It may have happened. Its Idempotency-Key is ${error.key}.`);
  process.exitCode = 1;
});
