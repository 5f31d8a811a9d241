const { publish } = require('./events');
const { readFilter } = require('./input');
const { badAnswer, readList } = require('./order-api');
const { isDay, isInteger, isInventory, isString, isType } = require('./shapes');

const PRODUCT = { id: isInteger, name: isString, type: isType, inventory: isInventory, createdOn: isDay };

function findProducts({ from, to, type, pageSize }) {
  const query = new URLSearchParams({ 'from-date': from, 'to-date': to });
  if (type) query.set('type', type);
  return readList(`/products?${query}`, PRODUCT, { pageSize });
}

function checkMatches(products, { from, to, type }) {
  for (const product of products) {
    if (type && product.type !== type) throw badAnswer('has a product of another type');
    if (product.createdOn < from || product.createdOn > to) throw badAnswer('has a product of another day');
  }
}

async function search(query, headers) {
  const filter = readFilter(query, headers);
  const products = await findProducts(filter);
  checkMatches(products, filter);
  const page = products.slice(0, filter.pageSize);
  if (page.length > 0) await publish(page[0]);
  return { status: 200, body: page };
}

module.exports = { search };
