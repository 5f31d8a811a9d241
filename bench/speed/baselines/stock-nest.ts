// The BFF as Nest's documentation would have it: Express, ValidationPipe, class-validator on answers too,
// default axios, one `emit` for each search, and nestjs-pino. Its monitors stay in memory.
import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  BadGatewayException,
  Body,
  Controller,
  Get,
  Headers,
  Inject,
  Module,
  Param,
  ParseIntPipe,
  Post,
  Query,
  Res,
  ValidationPipe,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ClientKafka, ClientsModule, Transport } from '@nestjs/microservices';
import axios from 'axios';
import { plainToInstance } from 'class-transformer';
import { IsDateString, IsIn, IsInt, IsOptional, IsString, Max, Min, validateSync } from 'class-validator';
import { Logger, LoggerModule } from 'nestjs-pino';
import { lastValueFrom } from 'rxjs';

const env = process.env as Record<string, string>;
const TYPES = ['book', 'food', 'gadget', 'other'];

class Search {
  @IsOptional() @IsIn(TYPES) type?: string;
  @IsDateString() 'from-date': string;
  @IsDateString() 'to-date': string;
}

class NewOrder {
  @IsInt() productid: number;
  @IsInt() count: number;
}

class Created {
  @IsInt() id: number;
}

class Product extends Created {
  @IsString() name: string;
  @IsIn(TYPES) type: string;
  @IsInt() @Min(1) @Max(101) inventory: number;
  @IsDateString() createdOn: string;
}

function checked<T extends object>(Shape: new () => T, data: unknown): T {
  const value = plainToInstance(Shape, data);
  if (validateSync(value, { whitelist: true }).length > 0) throw new BadGatewayException();
  return value;
}

@Controller()
class BffController {
  private readonly http = axios.create({
    baseURL: env.ORDER_API_URL,
    timeout: Number(env.ORDER_API_TIMEOUT_MS),
  });
  private readonly monitors = new Map<number, object>();

  constructor(@Inject('kafka') private readonly kafka: ClientKafka) {}

  @Get('health')
  health() {
    return {};
  }

  @Get('findAvailableProducts')
  async search(@Query() params: Search, @Headers('pageSize') pageSize: string) {
    const { data } = await this.http.get<unknown[]>('/products', {
      params: { ...params },
      headers: { pageSize },
    });
    const products = data.map((item) => checked(Product, item));
    const isStray = ({ type, createdOn }: Product) =>
      type !== (params.type ?? type) || createdOn < params['from-date'] || createdOn > params['to-date'];
    if (products.some(isStray)) throw new BadGatewayException();
    const [{ id, name, inventory }] = products;
    await lastValueFrom(this.kafka.emit(env.KAFKA_TOPIC, { id, name, inventory }));
    return products.slice(0, Number(pageSize));
  }

  @Post('orders')
  async create(@Body() body: NewOrder, @Res({ passthrough: true }) response: any) {
    const key = randomUUID();
    const created = await this.attempt(body, key);
    if (created) return created;

    const id = this.monitors.size + 1;
    const request = { method: 'POST', body, headers: [] };
    this.monitors.set(id, { request });
    void this.retry(body, key).then((late) =>
      this.monitors.set(id, { request, response: { statusCode: 201, body: late, headers: [] } }),
    );
    response.status(202).set('Link', `</monitor/${id}>;rel=related;title=monitor`);
    return undefined;
  }

  @Get('monitor/:id')
  monitor(@Param('id', ParseIntPipe) id: number) {
    return this.monitors.get(id);
  }

  private attempt(body: NewOrder, key: string) {
    return this.http
      .post('/orders', body, { headers: { Authenticate: env.ORDER_API_KEY, 'Idempotency-Key': key } })
      .then(
        ({ data }) => checked(Created, data),
        () => undefined,
      );
  }

  private async retry(body: NewOrder, key: string): Promise<Created> {
    await sleep(300);
    return (await this.attempt(body, key)) ?? this.retry(body, key);
  }
}

const kafkaOptions = { producerOnlyMode: true, client: { brokers: [env.KAFKA_BOOTSTRAP_SERVERS] } };

@Module({
  imports: [
    LoggerModule.forRoot(),
    ClientsModule.register([{ name: 'kafka', transport: Transport.KAFKA, options: kafkaOptions }]),
  ],
  controllers: [BffController],
})
class AppModule {}

void NestFactory.create(AppModule, { bufferLogs: true }).then((app) => {
  app.useLogger(app.get(Logger));
  app.useGlobalPipes(new ValidationPipe({ transform: true, whitelist: true }));
  return app.listen(Number(env.PORT), '127.0.0.1');
});
