import {
  Inject,
  Injectable,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { map, type Observable } from 'rxjs';
import { CONFIG, type Config } from '../platform/config/config';
import { Routes } from '../platform/http/routes';
import type { Creation } from './creations.service';

/** 201 with the id, which is Nest's default for a POST, or 202 with no body and a link to the monitor (MONITOR-1). */
@Injectable()
export class CreationInterceptor implements NestInterceptor<Creation, { id: number } | undefined> {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly adapterHost: HttpAdapterHost,
    private readonly routes: Routes,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler<Creation>): Observable<{ id: number } | undefined> {
    return next.handle().pipe(
      map((creation) => {
        if (creation.state === 'created') return { id: creation.id };

        const response: unknown = context.switchToHttp().getResponse();
        const path =
          (this.config.PUBLIC_BASE_PATH ?? '') + this.routes.pathOf(`monitor/${creation.monitorId}`);
        this.adapterHost.httpAdapter.status(response, 202);
        this.adapterHost.httpAdapter.setHeader(response, 'Link', `<${path}>;rel=related;title=monitor`);
        return undefined;
      }),
    );
  }
}
