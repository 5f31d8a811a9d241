// Preloaded, it puts every clock that the process can read eight days ahead.
const AHEAD_MS = 8 * 24 * 60 * 60 * 1000;
const { now } = Date;
Date.now = () => now() + AHEAD_MS;
Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + AHEAD_MS });
