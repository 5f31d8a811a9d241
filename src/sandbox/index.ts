// The export `product-bff/sandbox`: stand-ins for the Order API and Kafka, to test a BFF against.
export { type BrokerRule, CaptureBroker, type CaptureBrokerOptions } from './kafka/capture-broker';
export type { CapturedRecord } from './kafka/captured-record';
export type { BrokerFault } from './kafka/faults';
export type { Manners } from './order-api/manners';
export { OrderApiSimulator, type SimulatorOptions } from './order-api/simulator';
export type { Call, Fault, Order, Product, Route, Rule } from './order-api/types';
export { type Sandbox, type SandboxOptions, startSandbox } from './sandbox';
