import { brokerList } from '../../../src/service/platform/config/parsers';

it('reads IPv6 addresses in brackets', () => {
  expect(brokerList('[::1]:9092, PLAINTEXT://[2001:db8::7]:09093/,kafka:9094')).toEqual([
    '[::1]:9092',
    '[2001:db8::7]:9093',
    'kafka:9094',
  ]);
});

it.each(['::1:9092', '[::1]', '[::1]9092', '[kafka]:9092', '[127.0.0.1]:9092', '[]:9092', '[::1]:0'])(
  'refuses %s, and says how to write it',
  (text) => expect(() => brokerList(text)).toThrow('[IPv6 address]:port'),
);
