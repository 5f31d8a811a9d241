import { IsOptional } from '../input/class-validator';
import type { FastifyRequest } from 'fastify';
import { IsDecimalInteger, IsInteger } from '../input/constraints';
import { single, validate } from '../input/validate';

/** INPUT-4: which integers make a valid order is the Order API's decision. */
export class NewOrder {
  @IsInteger()
  productid!: number;

  @IsInteger()
  count!: number;
}

class OrderQuery {
  @IsOptional()
  @IsDecimalInteger()
  orderId?: string;
}

export function readOrderId(request: FastifyRequest): number | undefined {
  const query = request.query as Record<string, unknown>;
  const { orderId } = validate(OrderQuery, (field) => single(query[field]));
  return orderId === undefined ? undefined : Number(orderId);
}
