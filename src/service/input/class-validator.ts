import type * as ClassValidator from 'class-validator';

// class-validator's index loads every decorator it has, and with them two libraries for e-mail addresses and
// phone numbers: some 300 files, and a tenth of our start. These are the parts that we use.

/* eslint-disable @typescript-eslint/no-require-imports -- the parts have no types of their own */
type Part = typeof ClassValidator;
export const { IsIn } = require('class-validator/cjs/decorator/common/IsIn') as Part;
export const { IsOptional } = require('class-validator/cjs/decorator/common/IsOptional') as Part;
export const { ValidateBy } = require('class-validator/cjs/decorator/common/ValidateBy') as Part;
export const { IsString } = require('class-validator/cjs/decorator/typechecker/IsString') as Part;
export const { Validator } = require('class-validator/cjs/validation/Validator') as Part;
