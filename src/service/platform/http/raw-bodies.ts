import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable, RequestMethod, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService, HttpAdapterHost, MetadataScanner, Reflector } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import readBytes from 'raw-body';
import { Failure } from '../../errors/failure';
import { invalidRequest, problem } from '../input/problems';
import { Routes } from './routes';

const MAX_BODY_BYTES = 64 * 1024;
const BODY_METHODS = [RequestMethod.POST, RequestMethod.PUT, RequestMethod.PATCH];

/** Marks a controller whose bodies are read here. */
export const ReadsRawBodies = Reflector.createDecorator<true>();

const bodies = new WeakMap<object, Buffer | Failure>();

export function rawBodyOf(request: object): Buffer {
  const body = bodies.get(request);
  if (!body) throw new Error("The body was not read: only a global prefix can move this module's routes.");
  if (body instanceof Failure) throw body;
  return body;
}

/**
 * Reads the bodies of our routes as bytes, ahead of the app's own parser, and leaves all other routes alone.
 * That parser would round large integers (EXACT-2), and answer a bad body in its own way (INPUT-2).
 */
@Injectable()
export class RawBodies implements OnModuleInit {
  private patterns: RegExp[] = [];

  constructor(
    adapterHost: HttpAdapterHost,
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
    private readonly reflector: Reflector,
    private readonly routes: Routes,
  ) {
    // Now, and not in a lifecycle hook: Express runs middleware in the order in which it was added.
    adapterHost.init$.subscribe(() => {
      const adapter = adapterHost.httpAdapter as HttpAdapterHost['httpAdapter'] | null;
      if (adapter?.getType() === 'fastify') this.readOnFastify(adapter.getInstance());
      else adapter?.use(this.readOnExpress);
    });
  }

  onModuleInit(): void {
    const path = (target: object): string => String(Reflect.getMetadata('path', target));
    this.patterns = this.discovery.getControllers().flatMap(({ metatype }) => {
      if (!metatype || !this.reflector.get<true | undefined>(ReadsRawBodies, metatype)) return [];
      const handlers = metatype.prototype as Record<string, object>;
      return this.scanner.getAllMethodNames(handlers).flatMap((name) => {
        const handler = handlers[name] ?? {};
        const method = Reflect.getMetadata('method', handler) as RequestMethod;
        if (!BODY_METHODS.includes(method)) return [];
        const route = this.routes.pathOf(path(metatype), path(handler)).replace(/:\w+/g, '[^/]+');
        return new RegExp(`^${RequestMethod[method]} ${route}/?(\\?|$)`, 'i');
      });
    });
  }

  protected bytesOf(stream: IncomingMessage): Promise<Buffer> {
    return readBytes(stream, { limit: MAX_BODY_BYTES, length: stream.headers['content-length'] });
  }

  /** A failure is kept for the handler, where our filter renders it and not the host's. */
  private async read(request: object, stream: IncomingMessage): Promise<Buffer | undefined> {
    const body = await this.bytesOf(stream).catch((error: unknown) =>
      (error as { status?: number }).status === 413
        ? new Failure('body-too-large', 'The body may be 64 KiB at most, and is larger.', {
            headers: { Connection: 'close' },
          })
        : invalidRequest(problem('body', 'one JSON object', 'a body that was cut short')),
    );
    bodies.set(request, body);
    return body instanceof Failure ? undefined : body;
  }

  private isOurs(method: string | undefined, url: string | undefined): boolean {
    return method !== 'GET' && this.patterns.some((pattern) => pattern.test(`${method ?? ''} ${url ?? ''}`));
  }

  private readonly readOnExpress = (
    request: IncomingMessage,
    _response: ServerResponse,
    next: () => void,
  ): void => {
    if (!this.isOurs(request.method, request.url)) return next();
    void this.read(request, request).then((body) => {
      // Express's parsers skip a request that has been read to its end. One that is too large has not been.
      if (!body) delete request.headers['content-type'];
      next();
    });
  };

  private readOnFastify(fastify: FastifyInstance): void {
    fastify.addHook('preParsing', (request, _reply, _payload, done) => {
      if (request.method === 'GET' || !this.isOurs(request.method, request.routeOptions.url)) return done();
      void this.read(request, request.raw).then((body) => {
        // Fastify's parsers skip a request that announces no body.
        request.headers = {
          'content-type': undefined,
          'content-length': undefined,
          'transfer-encoding': undefined,
        };
        request.body = body;
        done();
      });
    });
  }
}
