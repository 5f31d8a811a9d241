const { env } = process;

function required(name) {
  if (!env[name]) throw new Error(`${name} is not set.`);
  return env[name];
}

module.exports = {
  port: Number(env.PORT ?? 8080),
  orderApiUrl: required('ORDER_API_URL').replace(/\/$/, ''),
  orderApiKey: required('ORDER_API_KEY'),
  orderApiTimeoutMs: Number(env.ORDER_API_TIMEOUT_MS ?? 1000),
  brokers: required('KAFKA_BOOTSTRAP_SERVERS').split(','),
  topic: env.KAFKA_TOPIC ?? 'product-queries',
  publishTimeoutMs: Number(env.KAFKA_PUBLISH_TIMEOUT_MS ?? 2000),
};
