// What `product-bff/conformance` exports.
export { writeReports } from './reports/write-reports';
export { type ConformanceOptions, runConformance } from './run-conformance';
export type { CheckResult, Finding, Level, RunResult } from './run-result';
export type { Edition } from './spec/editions';
