import type { NestFastifyApplication } from '@nestjs/platform-fastify';

/** For an API that serves only JSON: never run it, frame it, guess its type or cache it. */
export const SECURITY_HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'strict-transport-security': 'max-age=31536000',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

export function allowOrigins(app: NestFastifyApplication, origins: string[]): void {
  app.enableCors({
    origin: origins.includes('*') ? '*' : origins,
    methods: ['GET', 'POST'],
    allowedHeaders: [
      'Content-Type',
      'pageSize',
      'Idempotency-Key',
      'Authorization',
      'X-Request-Id',
      'traceparent',
    ],
    exposedHeaders: ['Link', 'Retry-After', 'Error-Code', 'X-Request-Id'],
    maxAge: 600,
    // Otherwise an OPTIONS that is no preflight gets an error in the plugin's words, not ours.
    strictPreflight: false,
  });
}
