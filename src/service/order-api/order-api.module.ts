import { Module } from '@nestjs/common';
import { OrderApi } from './order-api';

@Module({ providers: [OrderApi], exports: [OrderApi] })
export class OrderApiModule {}
