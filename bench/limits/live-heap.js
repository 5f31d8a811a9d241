// Loaded into the measured service. After each full collection it says on stderr what the heap still holds:
// a leak shows there, while resident memory also follows how much room V8 chooses to keep.
const { constants, PerformanceObserver } = require('node:perf_hooks');
const { getHeapStatistics } = require('node:v8');

new PerformanceObserver((list) => {
  if (list.getEntries().some(({ detail }) => detail.kind === constants.NODE_PERFORMANCE_GC_MAJOR))
    process.stderr.write(`live-heap ${getHeapStatistics().used_heap_size}\n`);
}).observe({ entryTypes: ['gc'] });
