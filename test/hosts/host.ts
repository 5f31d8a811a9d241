// A team's own Nest app, with habits that differ from ours at every point, which embeds the BFF.
// `node host.js express` or `node host.js fastify` prints its address.
import {
  type ArgumentsHost,
  Body,
  Catch,
  Controller,
  Get,
  HttpException,
  Module,
  Param,
  Post,
  ValidationPipe,
} from '@nestjs/common';
import { HttpAdapterHost, NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { IsInt } from 'class-validator';
import { ProductBffModule, readConfig } from 'product-bff';

class NoteDto {
  @IsInt()
  stars!: number;
}

@Controller()
class HostController {
  @Get('health')
  health() {
    return { host: 'healthy' };
  }

  @Post('notes/orders')
  note(@Body() note: NoteDto) {
    return note;
  }

  @Get('status/:status')
  fail(@Param('status') status: number) {
    throw new HttpException('The host says no.', status);
  }
}

@Module({ controllers: [HostController] })
class HostFeatureModule {}

@Catch()
class HostFilter {
  constructor(private readonly adapterHost: HttpAdapterHost) {}

  catch(error: any, host: ArgumentsHost) {
    const status = error instanceof HttpException ? error.getStatus() : (error.statusCode ?? 500);
    this.adapterHost.httpAdapter.reply(host.switchToHttp().getResponse(), { hostError: status }, status);
  }
}

const onFastify = process.argv[2] === 'fastify';
const bff = onFastify
  ? ProductBffModule.forRootAsync({ useFactory: async () => readConfig(process.env) })
  : ProductBffModule.forRoot(readConfig(process.env));

@Module({ imports: [bff, HostFeatureModule] })
class AppModule {}

async function main() {
  const app = await (onFastify
    ? NestFactory.create(AppModule, new FastifyAdapter())
    : NestFactory.create(AppModule));
  app.setGlobalPrefix('api/v2');
  app.useGlobalFilters(new HostFilter(app.get(HttpAdapterHost)));
  app.useGlobalPipes(
    new ValidationPipe({
      transform: true,
      transformOptions: { enableImplicitConversion: true },
      whitelist: true,
      forbidNonWhitelisted: true,
      errorHttpStatusCode: 422,
    }),
  );
  app.enableShutdownHooks();
  await app.listen(0, '127.0.0.1');
  console.log(JSON.stringify({ url: await app.getUrl() }));
}
void main();
