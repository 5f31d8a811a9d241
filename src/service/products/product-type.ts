import { IsIn } from 'class-validator';

const TYPES = ['book', 'food', 'gadget', 'other'];

export const IsProductType = (): PropertyDecorator => IsIn(TYPES, { message: `one of ${TYPES.join(', ')}` });
